#include "exec/sql/aggregated_values.h"

#include <cstdlib>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice {
namespace {

/// Stands for the exponent of an infinity, with its sign.
constexpr int kInfinite = 9999;
constexpr int kLowBits = 28;

/// Splits each float `x` of a query, unless it is 0, into `m` times 2 to the power of `e`. The whole number `m` is
/// split again into its `low` bits and the `high` ones, so that each part of its square fits in 38 digits.
std::string split_floats(const Dialect& dialect, const std::string& floats) {
  const auto as_double = [&](const std::string& value) { return fill_in(dialect.as_double, {value}); };
  const std::string with_exponent = format(
      "SELECT x, CASE WHEN x = {0} THEN {3} WHEN x = -{0} THEN -{3} ELSE greatest(CAST(floor(ln(abs(x)) / ln(2)) "
      "AS INTEGER) - 54, -1074) END AS e FROM ({1}) AS {2} WHERE x <> 0",
      as_double("'Infinity'"), floats, kAlias, kInfinite);
  const std::string with_digits =
      format("SELECT e, CASE WHEN abs(e) < {} THEN CAST(x / power({}, e) AS BIGINT) ELSE 0 END AS m FROM ({}) AS {}",
             kInfinite, as_double("2"), with_exponent, kAlias);
  constexpr int kLowRange = 1 << kLowBits;
  return format("SELECT e, m, m % {0} AS low, CAST({1} / {0} AS BIGINT) AS high FROM ({2}) AS {3}", kLowRange,
                as_double(format("(m - m % {})", kLowRange)), with_digits, kAlias);
}

}  // namespace

AggregatedValues::AggregatedValues(const QueriedTable& table, SharedQuery& query, ExprPtr operand,
                                   const MeasureSql& measure, Answer<uint64_t> count)
    : table_(table), query_(query), operand_(std::move(operand)), measure_(measure), count_(std::move(count)) {}

std::string AggregatedValues::over_selected(std::string_view function, const std::string& value) const {
  return format("{}({}){}", function, value, filter_clause(measure_.selected));
}

Answer<uint64_t> AggregatedValues::count_where(const std::string& condition) {
  return query_.count_where(sql_and({condition, measure_.selected}));
}

Answer<Figure> AggregatedValues::pick(std::string_view function) {
  const Type type = operand_->type;
  const std::string ordered = is_text(type.kind) ? fill_in(table_.dialect().by_code_point, {sql()}) : sql();
  return [this, type, sent = query_.ask(table_.for_transfer(over_selected(function, ordered), type))] {
    const Value value = table_.after_transfer(sent(), type);
    return Figure(is_exact(value.kind) ? normalise(value) : value);
  };
}

Answer<ExactSum> AggregatedValues::sum(ExactSum::Squares squares) {
  const Kind kind = operand_->type.kind;
  if (kind == Kind::Float) return [this] { return sum_floats(); };
  const std::string wide = kind == Kind::Integer ? fill_in(table_.dialect().as_wide, {sql()}) : sql();
  std::vector<Answer<std::string>> parts_of_squares;
  if (squares == ExactSum::Squares::Summed) {
    for (const SquareTerm& term : square_of(wide)) parts_of_squares.push_back(total(term.sql, term.exponent));
  }
  return [this, squares, parts_of_squares, of_values = total(wide, 0)] {
    ExactSum sum(squares);
    sum.add_count(count_(), false);
    sum.add_to_sum(of_values(), 0);
    for (const Answer<std::string>& part : parts_of_squares) sum.add_to_squares(part(), 0);
    return sum;
  };
}

Answer<std::string> AggregatedValues::total(const std::string& term, int exponent) {
  return [this, exponent, sum = query_.ask(fill_in(table_.dialect().as_text, {over_selected("sum", term)}))] {
    if (sum().missing() && count_() > 0) fail("a sum is too large for {}", table_.dialect().name);
    return exponent == 0 ? to_text(sum()) : format("{}e{}", to_text(sum()), exponent);
  };
}

std::vector<SquareTerm> AggregatedValues::square_of(const std::string& value) const {
  const std::optional<Digits> digits = SqlPrinter(table_.relation).number(operand_).digits;
  // A sum has ten digits more than its terms.
  const bool fits = !digits || Digits{2 * digits->whole + 10, 2 * digits->scale}.fit();
  if (fits) return {{format("{0} * {0}", value), 0}};
  return square_terms(value, digits->scale);
}

/// A database adds floats in whatever order it meets them. So each is split into a power of two and a whole number,
/// and those are summed exactly, in a query of their own.
ExactSum AggregatedValues::sum_floats() const {
  const Dialect& dialect = table_.dialect();
  const auto total_of = [&](const std::string& term) {
    return fill_in(dialect.as_text, {format("sum({})", fill_in(dialect.as_wide, {term}))});
  };
  const std::string floats =
      format("SELECT {} AS x FROM {}{}", fill_in(dialect.as_double, {sql()}), table_.from(), where(measure_.selected));
  const std::vector<Record> bins =
      table_.select({"e", total_of("m"), total_of("high * high"), total_of("high * low"), total_of("low * low")},
                    format("({}) AS {} GROUP BY e", split_floats(dialect, floats), kAlias));
  ExactSum sum(ExactSum::Squares::Summed);
  sum.add_count(count_(), true);
  for (const Record& bin : bins) {
    const auto total_at = [&bin](size_t position) { return to_text(bin.fields[position].value); };
    const int exponent = static_cast<int>(bin.fields[0].value.exact);
    if (std::abs(exponent) == kInfinite) sum.add_infinity(exponent < 0);
    sum.add_to_sum(total_at(1), exponent);
    // The square of a sum: the first part squared, twice the product, and the second part squared.
    sum.add_to_squares(total_at(2), 2 * exponent + 2 * kLowBits);
    sum.add_to_squares(total_at(3), 2 * exponent + kLowBits + 1);
    sum.add_to_squares(total_at(4), 2 * exponent);
  }
  return sum;
}

}  // namespace sluice
