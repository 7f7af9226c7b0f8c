#include "exec/sql/aggregated_values.h"

#include <cstdlib>
#include <span>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "measure/statistics/interpolate.h"
#include "value/number.h"

namespace sluice {
namespace {

/// Stands for the exponent of an infinity, with its sign.
constexpr int kInfinite = 9999;
constexpr int kLowBits = 28;

/// Splits each float `x` of a query, unless it is 0, into `m` times 2 to the power of `e`. The whole number `m` is
/// split again into its `low` bits and the `high` ones, so that each part of its square fits in 38 digits.
std::string split_floats(const Dialect& dialect, const SharedQuery& query, const std::string& floats) {
  const auto as_double = [&](const std::string& value) { return fill_in(dialect.as_double, {value}); };
  const std::string with_exponent = format(
      "SELECT {4}, CASE WHEN x = {0} THEN {3} WHEN x = -{0} THEN -{3} ELSE greatest(CAST(floor(ln(abs(x)) / ln(2)) "
      "AS INTEGER) - 54, -1074) END AS e FROM ({1}) AS {2} WHERE x <> 0",
      as_double("'Infinity'"), floats, kAlias, kInfinite, query.groups_and("x"));
  const std::string with_digits =
      format("SELECT {}, CASE WHEN abs(e) < {} THEN CAST(x / power({}, e) AS BIGINT) ELSE 0 END AS m FROM ({}) AS {}",
             query.groups_and("e"), kInfinite, as_double("2"), with_exponent, kAlias);
  constexpr int kLowRange = 1 << kLowBits;
  return format("SELECT {4}, m, m % {0} AS low, CAST({1} / {0} AS BIGINT) AS high FROM ({2}) AS {3}", kLowRange,
                as_double(format("(m - m % {})", kLowRange)), with_digits, kAlias, query.groups_and("e"));
}

/// The words of `bin` are a power of two, the sum of its `m`, and perhaps the three parts of their squares.
void add_bin(ExactSum& sum, std::span<const std::string> bin) {
  const int exponent = std::stoi(bin[0]);
  if (std::abs(exponent) == kInfinite) sum.add_infinity(exponent < 0);
  sum.add_to_sum(bin[1], exponent);
  if (bin.size() == 2) return;
  // The square of a sum: the first part squared, twice the product, and the second part squared.
  sum.add_to_squares(bin[2], 2 * exponent + 2 * kLowBits);
  sum.add_to_squares(bin[3], 2 * exponent + kLowBits + 1);
  sum.add_to_squares(bin[4], 2 * exponent);
}

}  // namespace

AggregatedValues::AggregatedValues(const QueriedTable& table, SharedQuery& query, const Aggregate& aggregate,
                                   const MeasureSql& measure, Answer<uint64_t> count)
    : table_(table),
      query_(query),
      operand_(aggregate.value),
      quantile_(aggregate.quantile),
      measure_(measure),
      count_(std::move(count)) {}

std::string AggregatedValues::over_selected(std::string_view function, const std::string& value) const {
  return format("{}({}){}", function, value, filter_clause(measure_.selected));
}

Answer<uint64_t> AggregatedValues::count_where(const std::string& condition) {
  return query_.count_where(sql_and({condition, measure_.selected}));
}

Answer<Figure> AggregatedValues::pick(std::string_view function) {
  const Type type = operand_->type;
  const std::string ordered = is_text(type.kind) ? fill_in(table_.dialect().by_code_point, {sql()}) : sql();
  return as_figure(query_.ask(table_.for_transfer(over_selected(function, ordered), type)));
}

Answer<Figure> AggregatedValues::as_figure(Answer<Value> sent) const {
  return [this, sent = std::move(sent)] {
    const Value value = table_.after_transfer(sent(), operand_->type);
    return Figure(is_exact(value.kind) ? normalise(value) : value);
  };
}

std::string AggregatedValues::present_values(const std::string& value) const {
  return format("SELECT {} AS x FROM {}{}", query_.groups_and(value), table_.from(),
                where(sql_and({measure_.selected, format("({} IS NOT NULL)", sql())})));
}

/// A database's own percentiles find their ranks in floating point, and may be out by one.
Answer<Figure> AggregatedValues::next_to_quantile(Neighbour neighbour) {
  // PostgreSQL takes a month for 30 days.
  if (operand_->type.kind == Kind::Duration && table_.relation.streams) throw Untranslatable{"a quantile of intervals"};
  const std::string distinct = format("SELECT {0}, count(*) AS copies FROM ({1}) AS {2} GROUP BY {0}",
                                      query_.groups_and("x"), present_values(sql()), kAlias);
  const std::string ranked = format(
      "SELECT {0}, sum(copies) OVER ({1} ORDER BY x ROWS UNBOUNDED PRECEDING) AS so_far, sum(copies) OVER ({1}) AS "
      "of_all FROM ({2}) AS {3}",
      query_.groups_and("x"), query_.within_group(), distinct, kAlias);
  // The last copy of `x` has the rank `so_far - 1`. The quantile's own is rounded down for the one, and up for the
  // other.
  const std::string reaches_it = format("({} (of_all - 1) * {})",
                                        neighbour == Neighbour::Lower ? format("so_far * {} >", kWholeQuantile)
                                                                      : format("(so_far - 1) * {} >=", kWholeQuantile),
                                        quantile_);
  return as_figure(query_.ask_of(ranked, table_.for_transfer("min(x)" + filter_clause(reaches_it), operand_->type)));
}

Answer<ExactSum> AggregatedValues::sum(ExactSum::Squares squares) {
  const Kind kind = operand_->type.kind;
  if (kind == Kind::Float) return sum_floats(squares);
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
Answer<ExactSum> AggregatedValues::sum_floats(ExactSum::Squares squares) {
  const Dialect& dialect = table_.dialect();
  std::vector<std::string> terms = {"m"};
  if (squares == ExactSum::Squares::Summed) terms.insert(terms.end(), {"high * high", "high * low", "low * low"});
  std::vector<std::string> words = {fill_in(dialect.as_text, {"e"})};
  for (const std::string& term : terms)
    words.push_back(fill_in(dialect.as_text, {format("sum({})", fill_in(dialect.as_wide, {term}))}));
  const std::string bins = format("SELECT {} AS bin FROM ({}) AS {} GROUP BY {}",
                                  query_.groups_and(format("concat_ws(' ', {})", join(words, ", "))),
                                  split_floats(dialect, query_, present_values(fill_in(dialect.as_double, {sql()}))),
                                  kAlias, query_.groups_and("e"));
  return [this, squares, width = words.size(), joined = query_.ask_of(bins, fill_in(dialect.joined, {"bin"}))] {
    ExactSum sum(squares);
    sum.add_count(count_(), true);
    const std::vector<std::string> all = split(to_text(joined()), ' ');
    for (size_t at = 0; at + width <= all.size(); at += width) add_bin(sum, std::span(all).subspan(at, width));
    return sum;
  };
}

}  // namespace sluice
