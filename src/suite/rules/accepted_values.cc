#include <algorithm>

#include "suite/rules/rule.h"

namespace sluice {
namespace {

std::string near_miss(const std::vector<std::string>& accepted, const Value& value) {
  if (!is_text(value.kind)) return "";
  const std::string folded = fold(value.text());
  const auto near = std::ranges::find(accepted, folded, fold);
  if (near == accepted.end()) return "";
  const std::string_view typed = trim_unicode(value.text());
  const std::string_view wanted = trim_unicode(*near);
  std::vector<std::string> causes;
  const bool has_more_or_less_space = value.text().size() - typed.size() != near->size() - wanted.size();
  const bool differs_by_space = has_more_or_less_space || typed == wanted;
  if (differs_by_space) causes.emplace_back("space");
  if (compose(typed) != compose(wanted)) causes.emplace_back("case");
  if (lower(typed) != lower(wanted)) causes.emplace_back("Unicode form");
  return format("A value differs from an accepted one only by {}{}", join_words(causes),
                differs_by_space ? "; `trim: true` ignores the space" : "");
}

Claim build(const Arguments& arguments) {
  const std::vector<std::string> values = arguments.values();
  Claim claim = each_row({arguments.field()}, is_in(column(arguments.field()), values),
                         format("{} is not one of [{}]", arguments.field(), list_of(values, 10)));
  claim.quoted = {{list_of(values, 10)}};
  claim.remark = [values](const Value& value) { return near_miss(values, value); };
  return claim;
}

}  // namespace

Rule accepted_values_rule() {
  return {"accepted_values",
          Rule::Scope::Row,
          "The value is one of a list.",
          "Against text, each entry is compared as it is written in the suite, so `007` is not `7`. Against a typed "
          "column, it is read as that type.",
          {kField, {"values", Parameter::Type::Values, Parameter::Required, "The values that may occur."}},
          {"accepted_values: {field: status, values: [placed, paid]}", "id,status\n1,paid\n2,lost\n",
           "status is not one of [placed, paid] in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice
