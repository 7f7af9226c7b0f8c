#include "exec/native/order/point.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/assert.h"
#include "value/time.h"

namespace sluice {
namespace {

constexpr int64_t kNanosPerMicro = 1000;
/// Each integer below this has a double of its own, and so has each decimal whose digits are below the second.
constexpr int64_t kExactIntegers = int64_t{1} << 53;
constexpr int64_t kExactDigits = 1'000'000'000'000'000;

uint64_t word_of(double number) {
  // Adding zero turns -0.0 into 0.0.
  const auto bits = std::bit_cast<uint64_t>(number + 0.0);
  return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
}

double double_of(uint64_t word) { return std::bit_cast<double>((word & kSignBit) != 0 ? word ^ kSignBit : ~word); }

std::string_view bytes_of(const Value& value, Arena& arena) {
  return arena.keep({reinterpret_cast<const char*>(&value), sizeof value});
}

Value value_in(std::string_view rest) {
  Value value;
  std::memcpy(&value, rest.data(), sizeof value);
  return value;
}

bool has_own_double(Int128 digits, int scale) {
  const int64_t bound = scale == 0 ? kExactIntegers : kExactDigits;
  return digits < bound && digits > -bound && scale >= 0 && scale <= kMaxDigits;
}

Point point_of_number(const Value& number, Arena& arena) {
  const double nearest = to_double(number);
  const bool is_told = number.kind == Kind::Float ? std::abs(nearest) < static_cast<double>(kExactIntegers)
                                                  : has_own_double(number.exact, number.scale);
  return {word_of(nearest), is_told ? "" : bytes_of(number, arena), Family::Number};
}

Point point_of_time(const Value& time, Family family, Arena& arena) {
  const Int128 nanos = time.exact;
  const auto near = static_cast<int64_t>(nanos);
  if (near == nanos && near % kNanosPerMicro == 0) return point_of_micros(near / kNanosPerMicro, family);
  const auto micros =
      static_cast<int64_t>(std::clamp<Int128>(floor_divide(nanos, kNanosPerMicro), INT64_MIN, INT64_MAX));
  return {micros ^ kSignBit, Int128{micros} * kNanosPerMicro == nanos ? "" : bytes_of(time, arena), family};
}

Point point_of_text(std::string_view text) {
  uint64_t start = 0;
  text.copy(reinterpret_cast<char*>(&start), sizeof start);
  static_assert(std::endian::native == std::endian::little);
  return {__builtin_bswap64(start), text, Family::Text};
}

Value number_at(const Point& point) {
  if (!point.rest.empty()) return value_in(point.rest);
  // The shortest spelling of its double is the decimal that it came from.
  const Value nearest = Value::floating(double_of(point.word));
  const Value exact = parse_number(number_to_text(nearest));
  return exact.present() ? exact : nearest;
}

}  // namespace

Point point_of(const Value& value, Arena& arena) {
  switch (value.kind) {
    case Kind::Missing:
      return {};
    case Kind::Boolean:
      return {static_cast<uint64_t>(value.exact), {}, Family::Boolean};
    case Kind::Integer:
    case Kind::Decimal:
    case Kind::Float:
      return point_of_number(value, arena);
    case Kind::Date:
    case Kind::Timestamp:
      return point_of_time(value, Family::Moment, arena);
    case Kind::Time:
      return point_of_time(value, Family::TimeOfDay, arena);
    case Kind::Duration:
      return value.in_months ? Point{.family = Family::Unreadable} : point_of_time(value, Family::Duration, arena);
    case Kind::Text:
    case Kind::Cell:
    case Kind::Binary:
      return point_of_text(value.text());
    case Kind::Unreadable:
    case Kind::Nested:
    case Kind::Any:
      return {.family = Family::Unreadable};
  }
  unreachable();
}

Point point_of_digits(int64_t digits, int scale, Arena& arena) {
  if (!has_own_double(digits, scale))
    return point_of_number(scale == 0 ? Value::integer(digits) : Value::decimal(digits, scale), arena);
  return {word_of(scale == 0 ? static_cast<double>(digits) : to_double(digits, scale)), {}, Family::Number};
}

Int128 amount_of(const Point& point) {
  if (!point.rest.empty()) return value_in(point.rest).exact;
  if (point.family == Family::Number) return static_cast<int64_t>(double_of(point.word));
  return Int128{static_cast<int64_t>(point.word ^ kSignBit)} * kNanosPerMicro;
}

int compare_rests(Family family, uint64_t word, std::string_view a, std::string_view b) {
  if (family == Family::Text) return order_of(a.compare(b), 0);
  const Point left{word, a, family};
  const Point right{word, b, family};
  if (family == Family::Number) return order_of(compare_numbers(number_at(left), number_at(right)), 0);
  return order_of(amount_of(left), amount_of(right));
}

}  // namespace sluice
