#include <limits>

#include "suite/rules/rule.h"

namespace sluice {
namespace {

/// A clock or a time zone can be out by hours. A time further ahead than this is a placeholder or a mistake.
constexpr Int128 kFurthestAhead = kNanosPerDay;

// Positions in Facts::metrics.
constexpr size_t kNewestOfAll = 0;
constexpr size_t kNewestPlausible = 1;
constexpr size_t kPlausibleTimes = 2;

bool newest_is_too_far_ahead(const Facts& facts) {
  const Value newest = facts.figure(kNewestOfAll);
  return newest.present() && newest.exact > facts.now.exact + kFurthestAhead;
}

Judgement judge_age(const std::string& field, const Value& max_age, const std::string& typed, const Value& newest,
                    const Facts& facts) {
  if (!newest.present())
    return Judgement::failed({newest}, Side::Below, format("{} has no time to judge freshness by", field));
  const Int128 age = facts.now.exact - newest.exact;
  Judgement judgement = Judgement::passed({newest});
  if (age > max_age.exact) {
    const Value whole_seconds = Value::duration(age - age % kNanosPerSecond);
    judgement =
        Judgement::failed({newest}, Side::Below,
                          format("the newest {} is {} old, more than {}", field, facts.show(whole_seconds), typed));
  }
  // Data that stands still only grows older, so a waiver is held to its newest time and not to its age.
  judgement.extent = {.kind = extents::kNewest, .figure = to_text(newest), .lower_is_worse = true};
  const Int128 oldest = facts.now.exact - max_age.exact;
  judgement.passing.lowest = Value::of(Kind::Timestamp, floor_divide(oldest, kNanosPerSecond) * kNanosPerSecond);
  return judgement;
}

Judgement judge(const std::string& field, const Value& max_age, const std::string& typed, const Facts& facts) {
  const bool left_some_out = facts.metrics.size() > kNewestPlausible;
  if (!left_some_out) return judge_age(field, max_age, typed, facts.figure(kNewestOfAll), facts);
  Judgement judgement = judge_age(field, max_age, typed, facts.figure(kNewestPlausible), facts);
  const uint64_t left_out = facts.metrics[kNewestOfAll]->asserted - facts.metrics[kPlausibleTimes]->asserted;
  if (left_out == 0) return judgement;
  judgement.note = format("left out {} of {} more than a day ahead; `not_future` shows such rows",
                          counted(left_out, "value"), field);
  return judgement;
}

std::optional<double> seconds_too_old(const Value& max_age, const GroupFacts& group) {
  const Value newest = group.figure(kNewestPlausible);
  if (!newest.present()) return std::numeric_limits<double>::infinity();
  const Int128 excess = group.now.exact - newest.exact - max_age.exact;
  if (excess <= 0) return std::nullopt;
  return static_cast<double>(excess) / kNanosPerSecond;
}

Claim build(const Arguments& arguments) {
  const std::string& field = arguments.field();
  const Node& limit = arguments.get("max_age");
  const Value max_age = parse_duration(limit.as_text());
  if (!max_age.is_fixed_duration() || max_age.exact < 0)
    limit.fail(format("`max_age` must be a time such as 90m, 2h or 3d, not {}", quote(limit.text)));
  const ExprPtr time = convert(Op::Read, column(field), Kind::Timestamp);
  const ExprPtr horizon = call(Op::Add, {call(Op::Now, {}), literal(Value::duration(kFurthestAhead))});
  const ExprPtr plausible = call(Op::Case, {call(Op::LessEqual, {time, horizon}), time, literal({})});
  Claim claim{{field}, {aggregate_of(max_statistic(), time)}};
  claim.further_measures = {aggregate_of(max_statistic(), plausible), aggregate_of(count_statistic(), plausible)};
  claim.needs_further_measures = newest_is_too_far_ahead;
  claim.judge = std::bind_front(judge, field, max_age, limit.text);
  claim.distance = std::bind_front(seconds_too_old, max_age);
  return claim;
}

}  // namespace

Rule freshness_rule() {
  return {"freshness",
          Rule::Scope::Table,
          "The newest time is recent.",
          "Age runs to when the run starts, or to `--now`, or to the end of the batch's period if that is earlier. A "
          "table with no times fails. Times more than a day ahead, "
          "such as 9999-12-31, are left out, with a note; `not_future` fails their rows.",
          {kField, threshold("max_age", Parameter::Type::Text, "The greatest age that passes, as `90m`, `2h` or `3d`.",
                             Parameter::Required)},
          {"freshness: {field: loaded_at, max_age: 2h}", "id,loaded_at\n1,2026-12-31T19:30:00Z\n",
           "the newest loaded_at is 4h 30m old, more than 2h"},
          build};
}

}  // namespace sluice
