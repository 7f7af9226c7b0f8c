#include "expr/special_reads.h"
#include "expr/word_reading.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  Claim claim{arguments.fields()};
  Uniqueness measure;
  measure.keys = columns_of(claim.fields);
  measure.keep = static_cast<Keep>(arguments.choice("keep"));
  measure.nulls = static_cast<Nulls>(arguments.choice("nulls"));
  // As a missing value, `NA` clashes with more keys than as text, unless that alone would excuse its row.
  const bool one_part_excuses =
      measure.nulls == Nulls::SkipAny || (measure.nulls == Nulls::SkipAll && measure.keys.size() == 1);
  for (ExprPtr& key : measure.keys) key = with_words(key, one_part_excuses ? WordReading::Text : WordReading::Absent);
  if (const Node* order = arguments.find("order_by"))
    measure.order_by = special_read(kReadAsRank, with_words(column(order->as_text()), WordReading::Typed));
  claim.measures = {{measure}};
  claim.message = key_name(claim.fields) + " is not unique";
  claim.report = [skips = measure.nulls != Nulls::Equal](const Metric& measured, Kind, CheckResult& result) {
    const Clashes& clashes = measured.clashes();
    result.counts = {{"duplicate_count", clashes.duplicate_count},
                     {"rows_in_clashes", clashes.rows()},
                     {"duplicated_values", clashes.duplicated_values}};
    if (skips) result.counts.emplace_back("missing_rows", measured.missing);
  };
  return claim;
}

}  // namespace

Rule unique_rule() {
  using enum Parameter::Type;
  return {
      "unique",
      Rule::Scope::Key,
      "No two rows have the same key.",
      "Several fields make one composite key. For the keys `a a a b b c`, `duplicate_count` is 3 (the copies after "
      "the first), `rows_in_clashes` is 5 and `duplicated_values` is 2. Text compares as written, so `007` is not `7`.",
      {kFields,
       {"keep", Choice, Parameter::Optional, "Which row of a clash does not fail.", {"first", "last", "none"}},
       {"order_by", Field, Parameter::Optional,
        "The column that says which row is first or last, in place of input order. A row with no value in it loses to "
        "one with a value."},
       {"nulls",
        Choice,
        Parameter::Optional,
        "Whether missing equals missing, or a key with any, or all, parts missing is not asserted.",
        {"equal", "skip_any", "skip_all"}}},
      {"unique: id", "id,total\n1,5\n2,7\n1,5\n", "id is not unique in 1 of 3 asserted records"},
      build};
}

}  // namespace sluice
