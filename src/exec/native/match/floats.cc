#include "exec/native/match/floats.h"

#include <cmath>
#include <limits>
#include <string>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice {
namespace {

bool spells(const std::string& text, const Value& exact) {
  const Value spelled = parse_number(text);
  return spelled.present() && compare_numbers(spelled, exact) == 0;
}

bool rounds_to(const Value& exact, const Value& real) {
  const double nearest = to_double(exact);
  return (real.single ? static_cast<float>(nearest) : nearest) == real.real;
}

/// Whether no other number of as few digits rounds to the same float.
bool is_short(const Value& exact, const Value& real) {
  const Int128 limit =
      power_of_ten(real.single ? std::numeric_limits<float>::digits10 : std::numeric_limits<double>::digits10);
  const bool is_normal = real.single ? std::isnormal(static_cast<float>(real.real)) : std::isnormal(real.real);
  return is_normal && exact.exact < limit && exact.exact > -limit;
}

bool is_shortest_form(const Value& exact, const Value& real) {
  return is_short(exact, real) || spells(number_to_text(real), exact);
}

int significant_digits(Int128 digits) {
  while (digits != 0 && digits % 10 == 0) digits /= 10;
  int count = 1;
  for (digits /= 10; digits != 0; digits /= 10) ++count;
  return count;
}

/// `real` as an integer, if it is whole and `other` is too large to be taken for a float.
Value whole_if_needed(const Value& real, const Value& other) {
  constexpr double kExactInDouble = 0x1p53;
  const bool is_needed =
      real.kind == Kind::Float && is_exact(other.kind) && std::abs(to_double(other)) >= kExactInDouble;
  const bool is_whole = is_needed && std::abs(real.real) < 1e38 && real.real == std::trunc(real.real);
  return is_whole ? Value::integer(static_cast<Int128>(real.real)) : real;
}

}  // namespace

bool float_keeps(const Value& real, const Value& exact) {
  const Value plain = normalise(exact);
  if (plain.kind == Kind::Integer) return compare_numbers(plain, real) == 0;
  return rounds_to(plain, real) && is_shortest_form(plain, real);
}

bool float_prints_as(const Value& real, const Value& exact) {
  if (!rounds_to(exact, real)) return false;
  return is_shortest_form(exact, real) ||
         spells(format("{:.{}e}", real.real, significant_digits(exact.exact) - 1), exact);
}

Value gap_between_cells(const Value& a, const Value& b) {
  return distance_between(whole_if_needed(a, b), whole_if_needed(b, a));
}

std::optional<Value> infinity_spelled_by(const Value& value) {
  if (!is_text(value.kind)) return std::nullopt;
  std::string_view text = trim(value.text());
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string word = lower(text);
  if (word != "inf" && word != "infinity") return std::nullopt;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return Value::floating(is_negative ? -kInfinity : kInfinity);
}

}  // namespace sluice
