#include "store/natural_order.h"

#include <algorithm>

#include "base/text.h"

namespace sluice {
namespace {

/// Takes the digits off the start of `text`, and returns them without the zeros that lead them.
std::string_view take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of('0'), text.size()));
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

bool naturally_before(std::string_view a, std::string_view b) {
  std::string_view rest_of_a = a;
  std::string_view rest_of_b = b;
  while (!rest_of_a.empty() && !rest_of_b.empty()) {
    if (is_digit(rest_of_a[0]) && is_digit(rest_of_b[0])) {
      const std::string_view in_a = take_number(rest_of_a);
      const std::string_view in_b = take_number(rest_of_b);
      if (in_a.size() != in_b.size()) return in_a.size() < in_b.size();
      if (in_a != in_b) return in_a < in_b;
    } else if (rest_of_a[0] != rest_of_b[0]) {
      return static_cast<unsigned char>(rest_of_a[0]) < static_cast<unsigned char>(rest_of_b[0]);
    } else {
      rest_of_a.remove_prefix(1);
      rest_of_b.remove_prefix(1);
    }
  }
  const bool differ_only_by_zeros = rest_of_a.empty() && rest_of_b.empty();
  return differ_only_by_zeros ? a < b : rest_of_a.empty();
}

}  // namespace sluice
