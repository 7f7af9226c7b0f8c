#include <algorithm>

#include "suite/rules/rule.h"
#include "value/number.h"

namespace sluice {
namespace {

Value median_of(std::vector<uint64_t> counts) {
  std::ranges::sort(counts);
  const Int128 middle_two = Int128{counts[counts.size() / 2]} + counts[(counts.size() - 1) / 2];
  return normalise(Value::decimal(middle_two * 5, 1));
}

Judgement judge_change(const Observed& rows, const Share& max_change, const std::vector<uint64_t>& baseline) {
  if (baseline.empty()) {
    Judgement judgement = Judgement::passed(rows);
    judgement.caveat = "`max_change` has no earlier passing scan to compare with";
    return judgement;
  }
  const Value median = median_of(baseline);
  if (max_change.compare(distance_between(rows.value, median), median) <= 0) return Judgement::passed(rows);
  const Side side = compare_numbers(rows.value, median) < 0 ? Side::Below : Side::Above;
  return Judgement::failed(
      rows, side,
      format("the row count is {}, more than {} from {}, the median of the last {}", to_text(rows.value),
             max_change.text, to_text(median), counted(baseline.size(), "passing scan")));
}

Passing passing_of(const Range& range, const std::optional<Share>& max_change, const std::vector<uint64_t>& baseline) {
  if (!max_change || baseline.empty()) return range.passing();
  const Value median = median_of(baseline);
  return Passing::around(median, max_change->of(median)).counts().within(range.passing());
}

Judgement judge(const Range& range, const std::optional<Share>& max_change, const Facts& facts) {
  const Observed rows{facts.figure(), Observed::Origin::Count};
  if (!range.holds(rows.value)) {
    return Judgement::failed(rows, range.side_of(rows.value),
                             format("the row count is {}, not {}", to_text(rows.value), range.describe()));
  }
  return max_change ? judge_change(rows, *max_change, facts.baseline) : Judgement::passed(rows);
}

Claim build(const Arguments& arguments) {
  std::optional<Share> max_change;
  if (const Node* node = arguments.find("max_change")) max_change = Share::from(*node, false);
  Claim claim{.measures = {aggregate_of(count_statistic())}, .needs_history = max_change.has_value()};
  if (max_change && arguments.find("group_by") != nullptr)
    arguments.fail("`max_change` cannot be given with `group_by`, since the history keeps no count for each group");
  const Range range = arguments.range(max_change.has_value());
  claim.distance = [range](const GroupFacts& group) { return range.distance_of(group.figure()); };
  claim.judge = [range, max_change](const Facts& facts) {
    return judge(range, max_change, facts).against(passing_of(range, max_change, facts.baseline));
  };
  if (const Node* min = arguments.find("min")) claim.fewest_rows = min->as_count();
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
      {threshold("min", Count, "The fewest rows."), threshold("max", Count, "The most rows."),
       threshold("max_change", Share,
                 "How far the count may lie from the median of the last 10 passing scans, as `20%`.")},
      {"row_count: {min: 1000}", "id,total\n1,5\n2,7\n", "the row count is 2, not at least 1000"},
      build};
}

}  // namespace sluice
