#include <algorithm>

#include "suite/rules/rule.h"
#include "value/number.h"

namespace sluice {
namespace {

Value median_of(std::vector<uint64_t> counts) {
  std::ranges::sort(counts);
  const Int128 middle_two = Int128{counts[counts.size() / 2]} + counts[(counts.size() - 1) / 2];
  return normalise(Value::of(Kind::Decimal, middle_two * 5, 1));
}

Claim build(const Arguments& arguments) {
  std::optional<Share> max_change;
  if (const Node* node = arguments.find("max_change")) max_change = Share::from(*node, false);
  Claim claim{.measures = {aggregate_of(Statistic::Count)}, .needs_history = max_change.has_value()};
  claim.judge = [range = arguments.range(max_change.has_value()), max_change](const Facts& facts) {
    const Value rows = facts.figure();
    Judgement judgement{.observed = rows, .is_count = true};
    if (!range.holds(rows)) {
      judgement.failure = format("the row count is {}, not {}", to_text(rows), range.describe());
    } else if (max_change && facts.baseline.empty()) {
      judgement.caveat = "`max_change` has no earlier passing scan to compare with";
    } else if (max_change) {
      const Value median = median_of(facts.baseline);
      if (max_change->compare(distance_between(rows, median), median) <= 0) return judgement;
      judgement.failure = format("the row count is {}, more than {} from {}, the median of the last {}", to_text(rows),
                                 max_change->text, to_text(median), counted(facts.baseline.size(), "passing scan"));
    }
    return judgement;
  };
  return claim;
}

}  // namespace

Rule row_count_rule() {
  using enum Parameter::Type;
  return {
      "row_count",
      Rule::Scope::Table,
      "The table has a plausible number of rows.",
      "Unless a `row_count` check with no filter states a `min`, the table gets one with `min: 1`, so that an empty "
      "table never passes by accident; write `min: 0` to allow one. `max_change` needs the history, and warns until "
      "that holds a passing scan of a table that was not empty.",
      {{"min", Count, Parameter::Optional, "The fewest rows."},
       {"max", Count, Parameter::Optional, "The most rows."},
       {"max_change", Share, Parameter::Optional,
        "How far the count may lie from the median of the last 10 passing scans, as `20%`."}},
      {"row_count: {min: 1000}", "id,total\n1,5\n2,7\n", "the row count is 2, not at least 1000"},
      build};
}

}  // namespace sluice
