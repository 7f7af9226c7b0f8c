#include "suite/rules/rule.h"

namespace sluice {
namespace {

OwnCounts count_empty_strings(const Metric& metric, Kind first_field) {
  const uint64_t rows = metric.tallied();
  OwnCounts own{.counts = {{"empty_strings", rows}}};
  if (rows == 0) return own;
  const std::string_view in_text_files =
      first_field == Kind::Cell ? " and `quoted_empty: missing` reads as missing" : "";
  own.notes.push_back(format("met an empty string in {}; that is a value, which `not_empty` rejects{}",
                             counted(rows, "row"), in_text_files));
  return own;
}

Claim build(const Arguments& arguments) {
  const std::vector<std::string> fields = arguments.fields();
  std::vector<ExprPtr> missing;
  std::vector<ExprPtr> empty;
  for (const ExprPtr& field : columns_of(fields)) {
    missing.push_back(is_missing(field));
    empty.push_back(call(Op::IsEmpty, {field}));
  }
  const bool are_few = fields.size() < 4;
  const std::string subject = are_few ? join_words(fields) : counted(fields.size(), "field");
  Claim claim =
      each_row(fields, negation(any_of(missing)), subject + (fields.size() == 1 ? " has" : " have") + " no value");
  if (!are_few) claim.message_end = ": " + list_of(fields, 25);
  claim.at_fault = missing;
  std::get<Predicate>(claim.measures[0].kind).tally = any_of(empty);
  claim.own_counts = count_empty_strings;
  return claim;
}

}  // namespace

Rule not_null_rule() {
  return {
      "not_null",
      Rule::Scope::Row,
      "Each of the fields has a value.",
      "A value is missing when it is null or NaN. A row that lacks several counts once. The empty string is a value: "
      "it passes, and is counted as `empty_strings`.",
      {kFields},
      {"not_null: total", "id,total\n1,9.50\n2,\n", "total has no value in 1 of 2 asserted records"},
      build};
}

}  // namespace sluice
