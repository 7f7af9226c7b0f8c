#include "suite/rules/cadence.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

int64_t grace_in(const Node& node) {
  const Value grace = parse_duration(node.as_text());
  if (!grace.is_fixed_duration() || grace.exact < 0)
    node.fail(format("`grace` must be a time such as 90m or 6h, not {}", quote(node.text)));
  return static_cast<int64_t>(grace.exact / kNanosPerSecond);
}

Claim build(const Arguments& arguments) {
  Cadence cadence{span_between_batches(arguments.get("span"))};
  if (const Node* grace = arguments.find("grace")) cadence.grace_seconds = grace_in(*grace);
  Claim claim{.measures = {aggregate_of(count_statistic())}};
  claim.cadence = cadence;
  claim.judge = [typed = arguments.get("span").text](const Facts& facts) {
    const Observed rows{facts.figure(), Observed::Origin::Count};
    if (facts.absent_batch.empty()) return Judgement::passed(rows);
    return Judgement::failed(
        rows, Side::Below,
        format("the batch {} has not come, though one is expected every {}", facts.absent_batch, typed));
  };
  return claim;
}

}  // namespace

Value span_between_batches(const Node& node) {
  constexpr int64_t kShortest = 60 * kNanosPerSecond;
  const Value span = parse_duration(node.as_text());
  const bool is_long_enough = span.kind == Kind::Duration && span.exact >= (span.in_months ? 1 : kShortest);
  if (!is_long_enough)
    node.fail(format("`expect_every` must be a time such as 1h, 1d, 7d or \"1 month\", not {}", quote(node.text)));
  return span;
}

Rule expect_every_rule() {
  using enum Parameter::Type;
  return {
      "expect_every",
      Rule::Scope::Table,
      "No batch is overdue, and none in the middle is absent.",
      "The table needs `batch`, and its batches need dates. A batch is overdue once its period and `grace` have "
      "passed. Each that is absent gets a scan of its own, which fails until the batch comes or is skipped.",
      {threshold("span", Text, "The time from one batch to the next, as `1h`, `1d` or `1 month`.", Parameter::Required),
       threshold("grace", Text, "How long after its period has ended a batch may come. The default is no time.")},
      {.check = "expect_every: 1d",
       .csv = "id,day\n1,2026-12-29\n2,2026-12-31\n",
       .message = "the batch 2026-12-30 has not come, though one is expected every 1d",
       .batch = "{column: day, every: day}"},
      build,
      false};
}

}  // namespace sluice
