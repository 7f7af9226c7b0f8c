#include "exec/native/order/steps.h"

#include "value/time.h"

namespace sluice {
namespace {

Steps steps_in(__uint128_t distance, __uint128_t step) {
  if (distance == step) return {};
  return {.skipped = distance > 0 ? (distance - 1) / step : 0, .is_whole = distance % step == 0};
}

bool is_last_of_month(Int128 wall) { return civil_date(wall + kNanosPerDay).day == 1; }

/// A month's last day stands for the days that the month lacks.
Steps steps_of_months(Int128 from, Int128 to, Int128 step) {
  const CivilDate start = civil_date(from);
  const CivilDate end = civil_date(to);
  Steps steps = steps_in((end.year - start.year) * 12 + end.month - start.month, step);
  const bool days_agree = start.day == end.day || is_last_of_month(start.day < end.day ? from : to);
  steps.is_whole = steps.is_whole && days_agree && (to - from) % kNanosPerDay == 0;
  return steps;
}

}  // namespace

Steps steps_between(const Point& from, const Point& to, const SequenceTerms& terms) {
  const Int128 step = terms.step_size(from.family == Family::Number);
  if (terms.step.in_months) return steps_of_months(amount_of(from), amount_of(to), step);
  return steps_in(static_cast<__uint128_t>(amount_of(to)) - static_cast<__uint128_t>(amount_of(from)), step);
}

}  // namespace sluice
