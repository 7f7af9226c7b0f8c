#include "value/arithmetic.h"

#include <cmath>

#include "value/number.h"

namespace sluice {
namespace {

/// A Duration of `amount` in the unit of `model`.
Value duration_like(const Value& model, Int128 amount) {
  return model.in_months ? Value::months(amount) : Value::duration(amount);
}

Value add_days(const Value& date, const Value& number) {
  const Value days = normalise(number);
  const bool usable = days.kind == Kind::Integer && std::abs(to_double(days)) < 1e9;
  if (!usable) return Value::unreadable(Fault::NotAnInteger);
  return Value::of(Kind::Date, date.exact + days.exact * kNanosPerDay);
}

Value add_duration(const Value& moment, const Value& duration, const Zone& zone) {
  if (!duration.in_months) return Value::of(Kind::Timestamp, instant_of(moment, zone) + duration.exact);
  const Int128 wall = add_months(wall_clock_of(moment, zone), static_cast<int64_t>(duration.exact));
  return Value::of(Kind::Timestamp, zone.to_utc(wall));
}

/// Why two values have no sum. A text should have spelled what goes with the other.
Fault fault_of_sum(Kind a, Kind b) {
  if (!is_text(a) && !is_text(b)) return Fault::Mismatch;
  const Kind other = is_text(a) ? b : a;
  return other == Kind::Duration || is_moment(other) ? Fault::NotATime : Fault::NotANumber;
}

}  // namespace

Value add_values(const Value& a, const Value& b, const Zone& zone) {
  if (is_number(a.kind) && is_number(b.kind)) return add_numbers(a, b);
  if (is_moment(b.kind) && !is_moment(a.kind)) return add_values(b, a, zone);
  if (a.kind == Kind::Date && is_exact(b.kind)) return add_days(a, b);
  if (is_moment(a.kind) && b.kind == Kind::Duration) return add_duration(a, b, zone);
  const bool are_durations = a.kind == Kind::Duration && b.kind == Kind::Duration;
  if (are_durations && a.in_months == b.in_months) return duration_like(a, a.exact + b.exact);
  return Value::unreadable(fault_of_sum(a.kind, b.kind));
}

Value subtract_values(const Value& a, const Value& b, const Zone& zone) {
  if (a.kind == Kind::Date && b.kind == Kind::Date) return Value::integer((a.exact - b.exact) / kNanosPerDay);
  if (is_moment(a.kind) && is_moment(b.kind)) return Value::duration(instant_of(a, zone) - instant_of(b, zone));
  if (is_moment(b.kind)) return Value::unreadable(Fault::NotATime);
  if (is_text(b.kind)) return Value::unreadable(fault_of_sum(a.kind, b.kind));
  const Value negated = negate_value(b);
  return negated.present() ? add_values(a, negated, zone) : negated;
}

Value negate_value(const Value& value) {
  if (value.kind == Kind::Duration) return duration_like(value, -value.exact);
  return is_number(value.kind) ? negate_number(value) : Value::unreadable(Fault::NotANumber);
}

Value absolute_value(const Value& value) {
  const bool is_negative = value.kind == Kind::Float ? value.real < 0 : value.exact < 0;
  return is_negative ? negate_value(value) : value;
}

}  // namespace sluice
