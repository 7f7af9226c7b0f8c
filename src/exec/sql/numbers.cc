#include "exec/sql/numbers.h"

#include "base/fail.h"

namespace sluice {
namespace {

/// Every whole number up to these is a float, or a double.
constexpr int64_t kExactInSingle = int64_t{1} << 24;
constexpr int64_t kExactInDouble = int64_t{1} << 53;

std::string_view mirrored(std::string_view symbol) {
  if (symbol == "<") return ">";
  if (symbol == "<=") return ">=";
  if (symbol == ">") return "<";
  if (symbol == ">=") return "<=";
  return symbol;
}

/// The value of a whole double, in two 64-bit halves, since a cast to a decimal keeps only about 15 digits.
std::string exact_value(const Dialect& dialect, const std::string& real) {
  constexpr int64_t kUnit = int64_t{1} << 62;
  const std::string unit = fill_in(dialect.as_double, {format("{}", kUnit)});
  const std::string high = format("CAST({} / {} AS BIGINT)", real, unit);
  return format("({0} * {1} + CAST({2} - {3} * {4} AS BIGINT))", fill_in(dialect.as_wide, {high}), kUnit, real, high,
                unit);
}

std::optional<std::string> comparison_with_float(const Dialect& dialect, const SqlNumber& exact,
                                                 std::string_view symbol, const SqlNumber& real) {
  if (exact.constant) {
    const int64_t limit = real.single ? kExactInSingle : kExactInDouble;
    const Int128 number = exact.constant->exact;
    if (exact.constant->scale != 0 || (number >= -limit && number <= limit)) return std::nullopt;
  }
  const std::string nearest = fill_in(dialect.as_double, {exact.sql});
  const std::string other = fill_in(dialect.as_double, {real.sql});
  // Rounding keeps the order, so only a tie between large numbers needs a closer look.
  std::string as_whole =
      format("CASE WHEN {0} = {2} AND abs({2}) BETWEEN {3} AND 4e37 THEN {4} {1} {5} ELSE {0} {1} {2} END", nearest,
             symbol, other, kExactInDouble, exact.sql, exact_value(dialect, other));
  if (exact.kind == Kind::Integer || (exact.digits && exact.digits->scale == 0)) return as_whole;
  std::string as_fraction =
      format("({} {} {})", real.single ? fill_in(dialect.as_single, {nearest}) : nearest, symbol, real.sql);
  if (dialect.has_no_fraction.empty()) return as_fraction;
  return format("CASE WHEN {} THEN {} ELSE {} END", fill_in(dialect.has_no_fraction, {exact.sql}), as_whole,
                as_fraction);
}

/// Whether the type that a database would give both has fewer digits after the point than one of them.
bool would_round(const SqlNumber& a, const SqlNumber& b) {
  return a.digits && b.digits && !common_digits(*a.digits, *b.digits).fit();
}

}  // namespace

std::optional<std::string> exact_comparison(const Dialect& dialect, const SqlNumber& a, std::string_view symbol,
                                            const SqlNumber& b) {
  if (is_exact(a.kind) && b.kind == Kind::Float) return comparison_with_float(dialect, a, symbol, b);
  if (a.kind == Kind::Float && is_exact(b.kind)) return comparison_with_float(dialect, b, mirrored(symbol), a);
  if (!would_round(a, b)) return std::nullopt;
  if (a.digits->scale > b.digits->scale) return exact_comparison(dialect, b, mirrored(symbol), a);
  // If `a` is too large to take the scale of `b`, it is also the further from zero.
  return format("coalesce({0} {1} {2}, CASE WHEN {2} IS NOT NULL THEN sign({3}) {1} 0 END)",
                at_scale(a.sql, b.digits->scale), symbol, b.sql, a.sql);
}

std::string join_condition(const Dialect& dialect, const SqlNumber& a, const SqlNumber& b) {
  if (would_round(a, b)) {
    const int scale = common_digits(*a.digits, *b.digits).scale;
    return format("{} = {}", at_scale(a.sql, scale), at_scale(b.sql, scale));
  }
  const std::optional<std::string> exact = exact_comparison(dialect, a, "=", b);
  if (!exact) return format("{} = {}", a.sql, b.sql);
  const std::string_view as_float = a.single || b.single ? dialect.as_single : dialect.as_double;
  return format("{} = {} AND {}", fill_in(as_float, {a.sql}), fill_in(as_float, {b.sql}), *exact);
}

}  // namespace sluice
