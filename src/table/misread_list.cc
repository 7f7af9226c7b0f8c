#include "table/misread_list.h"

#include "base/fail.h"
#include "base/text.h"
#include "table/list_field.h"

namespace sluice {

std::string say_elements_are_refused(const std::string& field) {
  return format(
      "{} means each element of {}, which can only be the field of a rule about one value, such as `not_null`, "
      "`between` or `exists_in`",
      quote(field), outermost_list_of(field));
}

std::string quoted_as_elements(const std::string& field, size_t size_of_list) {
  return quote(field.substr(0, size_of_list) + "[]" + field.substr(size_of_list));
}

}  // namespace sluice
