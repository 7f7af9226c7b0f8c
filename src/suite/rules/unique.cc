#include "expr/special_reads.h"
#include "expr/word_reading.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

Keep keep_named(std::string_view name) {
  if (name == "last") return Keep::Last;
  return name == "none" ? Keep::None : Keep::First;
}

Nulls nulls_named(std::string_view name) {
  if (name == "skip_any") return Nulls::SkipAny;
  return name == "skip_all" ? Nulls::SkipAll : Nulls::Equal;
}

Uniqueness uniqueness_of(const std::vector<std::string>& fields, const Arguments& arguments) {
  Uniqueness uniqueness{.keys = columns_of(fields),
                        .keep = keep_named(arguments.chosen("keep")),
                        .nulls = nulls_named(arguments.chosen("nulls"))};
  // As a missing value, `NA` clashes with more keys than as text, unless that alone would excuse its row.
  const bool one_part_excuses =
      uniqueness.nulls == Nulls::SkipAny || (uniqueness.nulls == Nulls::SkipAll && fields.size() == 1);
  for (ExprPtr& key : uniqueness.keys)
    key = with_words(key, one_part_excuses ? WordReading::Text : WordReading::Absent);
  if (const Node* order = arguments.find("order_by"))
    uniqueness.order_by = special_read(Mark::ReadAsRank, with_words(column(order->as_text()), WordReading::Typed));
  return uniqueness;
}

OwnCounts count_clashes(const Metric& metric, Nulls nulls, bool is_across_batches) {
  const Clashes& clashes = metric.clashes();
  OwnCounts own{.counts = {{"duplicate_count", clashes.duplicate_count},
                           {"rows_in_clashes", clashes.rows()},
                           {"duplicated_values", clashes.duplicated_values}}};
  if (is_across_batches) own.counts.emplace_back("rows_in_other_batches", clashes.taken);
  if (nulls != Nulls::Equal) own.counts.emplace_back("missing_rows", metric.missing);
  return own;
}

Claim build(const Arguments& arguments) {
  Claim claim{arguments.fields()};
  const Uniqueness uniqueness = uniqueness_of(claim.fields, arguments);
  claim.measures = {{uniqueness}};
  claim.message = key_name(claim.fields) + " is not unique";
  claim.is_across_batches = arguments.chosen("across") == "batches";
  if (claim.is_across_batches && arguments.find("group_by") != nullptr)
    arguments.fail("`across` cannot be given with `group_by`; add those fields to the key instead");
  claim.own_counts = [nulls = uniqueness.nulls, is_across = claim.is_across_batches](const Metric& metric, Kind) {
    return count_clashes(metric, nulls, is_across);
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
        {"equal", "skip_any", "skip_all"}},
       {"across",
        Choice,
        Parameter::Optional,
        "`batches` also fails each row whose key is in another batch that was published, or with no `publish`, that "
        "passed.",
        {"rows", "batches"}}},
      {"unique: id", "id,total\n1,5\n2,7\n1,5\n", "id is not unique in 1 of 3 asserted records"},
      build};
}

}  // namespace sluice
