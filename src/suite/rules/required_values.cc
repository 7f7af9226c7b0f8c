#include <algorithm>

#include "suite/rules/rule.h"

namespace sluice {
namespace {

bool is_absent(const Metric& of_value) { return of_value.failed == of_value.unreadable; }

std::optional<double> count_absent(const GroupFacts& group) {
  const auto absent = std::ranges::count_if(group.metrics, is_absent);
  if (absent == 0) return std::nullopt;
  return static_cast<double>(absent);
}

Claim build(const Arguments& arguments) {
  const std::string& field = arguments.field();
  const std::vector<std::string> values = arguments.values();
  Claim claim{{field}};
  // The rows that "fail" each of these are those that hold the value.
  for (const std::string& value : values) {
    const Measure lacks_it{Predicate{negation(is_in(column(field), {value}))}};
    claim.measures.push_back(lacks_it);
  }
  claim.judge = [field, values](const Facts& facts) {
    std::vector<std::string> absent;
    for (size_t i = 0; i < values.size(); ++i) {
      if (is_absent(*facts.metrics[i])) absent.push_back(values[i]);
    }
    const Observed occurring = Observed::count(values.size() - absent.size());
    const std::string lack =
        format("{} lacks {} of {}{}", field, absent.size(), counted(values.size(), "required value"),
               facts.masked ? "" : ": " + list_of(absent, 25));
    Judgement judgement =
        absent.empty() ? Judgement::passed(occurring) : Judgement::failed(occurring, Side::Below, lack);
    judgement.passing.lowest = Value::integer(values.size());
    if (!facts.masked) judgement.extent = extent_of_faults(absent);
    return judgement;
  };
  claim.distance = count_absent;
  return claim;
}

}  // namespace

Rule required_values_rule() {
  return {"required_values",
          Rule::Scope::Table,
          "Each listed value occurs at least once.",
          "It catches a batch that lacks a whole region or partner. `observed` is how many of the values occur.",
          {kField, {"values", Parameter::Type::Values, Parameter::Required, "The values that must occur."}},
          {"required_values: {field: region, values: [EU, US]}", "id,region\n1,EU\n2,EU\n",
           "region lacks 1 of 2 required values: US"},
          build};
}

}  // namespace sluice
