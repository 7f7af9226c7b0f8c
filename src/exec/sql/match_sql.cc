#include "exec/sql/match_sql.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/queries.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// PostgreSQL allows 1,664 columns in a query, and each of a table's is carried up to three times.
constexpr size_t kMostColumnsOfBoth = 550;

/// Whether SQL's `=` says of two such values what the native executor does.
bool compares_exactly(Kind a, Kind b, bool streams) {
  if (a == Kind::Nested || b == Kind::Nested) return false;
  // PostgreSQL takes a month for 30 days.
  if (a == Kind::Duration && streams) return false;
  const auto is_unknown = [](Kind kind) { return kind == Kind::Any || kind == Kind::Missing; };
  return a == b || (is_number(a) && is_number(b)) || is_unknown(a) || is_unknown(b);
}

void require_exact_comparison(const ExprPtr& ours, const ExprPtr& theirs, bool streams) {
  const Kind a = ours->type.kind;
  const Kind b = theirs->type.kind;
  if (compares_exactly(a, b, streams)) return;
  throw Untranslatable{format("comparing {} ({}) with {}", column_names(ours).at(0), to_string(a), with_article(b))};
}

/// As float_keeps() decides it, but null where that is false for a fraction.
std::string decimal_equals_float(const Dialect& dialect, const SqlNumber& decimal, int scale, const SqlNumber& real) {
  SqlNumber whole = decimal;
  whole.kind = Kind::Integer;
  const std::string text = fill_in(dialect.as_text, {real.sql});
  const bool has_one_scale = dialect.has_no_fraction.empty();
  const std::string printed = has_one_scale ? at_scale(text, scale) : fill_in(dialect.as_wide, {text});
  return format("CASE WHEN {0} = floor({0}) THEN {1} WHEN {2} THEN {0} = {3} END", decimal.sql,
                exact_comparison(dialect, whole, "=", real).value(),
                exact_comparison(dialect, decimal, "=", real).value(), printed);
}

/// Past 2^53, the exact number's last digits are taken apart from the rest, so that no double has to hold them all.
std::string gap_to_float(const Dialect& dialect, const SqlNumber& number, const SqlNumber& real) {
  const auto as_double = [&](const std::string& sql) { return fill_in(dialect.as_double, {sql}); };
  std::string plain = format("{} - {}", as_double(number.sql), as_double(real.sql));
  if (number.kind == Kind::Float) return plain;
  const std::string low = format("{} % {}", number.sql, int64_t{1} << 40);
  return format("CASE WHEN abs({}) < {} THEN {} ELSE {} - {} + {} END", as_double(number.sql), int64_t{1} << 53, plain,
                as_double(format("{} - {}", number.sql, low)), as_double(real.sql), as_double(low));
}

bool is_rounded_to_float(const Expr& key) {
  return key.op == Op::Read && key.type.kind == Kind::Float && is_exact(key.args[0]->type.kind);
}

}  // namespace

MatchSql::MatchSql(const Measure& measure, const Relation& ours, const Relation& theirs)
    : match_(*measure.as<Match>()), ours_(ours), theirs_(theirs), dialect_(*ours.dialect) {
  if (ours.streams && ours.columns.size() + theirs.columns.size() > kMostColumnsOfBoth)
    throw Untranslatable{"comparing so many columns"};
  SqlPrinter our_printer(ours);
  SqlPrinter their_printer(theirs);
  if (measure.filter) our_filter_ = our_printer.key(measure.filter);
  if (match_.other.filter) their_filter_ = their_printer.key(match_.other.filter);
  for (size_t i = 0; i < match_.keys.size(); ++i)
    add_key(match_.keys[i], our_printer, match_.other.keys[i], their_printer);
  for (size_t i = 0; i < match_.values.size(); ++i)
    add_value(match_.values[i], our_printer, match_.other.values[i], their_printer);
}

std::string MatchSql::operand(const ExprPtr& expr, SqlPrinter& printer) const {
  const std::string sql = printer.foreign_key(expr);
  // The two columns may have different collations.
  return is_text(expr->type.kind) ? fill_in(dialect_.by_code_point, {sql}) : sql;
}

void MatchSql::add_key(const ExprPtr& our_key, SqlPrinter& ours, const ExprPtr& their_key, SqlPrinter& theirs) {
  require_exact_comparison(our_key, their_key, ours_.streams);
  const SqlNumber a = ours.number(our_key);
  const SqlNumber b = theirs.number(their_key);
  const bool may_be_rounded = exact_comparison(dialect_, a, "=", b).has_value() || is_rounded_to_float(*our_key) ||
                              is_rounded_to_float(*their_key);
  if (may_be_rounded) throw Untranslatable{"pairing keys that no one type of number holds"};
  our_keys_.push_back(operand(our_key, ours));
  their_keys_.push_back(operand(their_key, theirs));
}

void MatchSql::add_value(const ExprPtr& our_value, SqlPrinter& ours, const ExprPtr& their_value, SqlPrinter& theirs) {
  require_exact_comparison(our_value, their_value, ours_.streams);
  SqlNumber a = ours.number(our_value);
  SqlNumber b = theirs.number(their_value);
  a.sql = format("new{}", differs_.size() + 1);
  b.sql = format("old{}", differs_.size() + 1);
  values_.push_back({a.sql, operand(our_value, ours), true});
  values_.push_back({b.sql, operand(their_value, theirs), false});
  std::string equal = exact_comparison(dialect_, a, "=", b).value_or(format("({} = {})", a.sql, b.sql));
  if (a.kind == Kind::Decimal && b.kind == Kind::Float)
    equal = decimal_equals_float(dialect_, a, our_value->type.scale, b);
  if (a.kind == Kind::Float && b.kind == Kind::Decimal)
    equal = decimal_equals_float(dialect_, b, their_value->type.scale, a);
  differs_.push_back(format("(NOT coalesce({}, {} IS NULL AND {} IS NULL))",
                            unbracketed(sql_or({equal, within_tolerance(a, b)})), a.sql, b.sql));
}

std::string MatchSql::within_tolerance(const SqlNumber& a, const SqlNumber& b) const {
  const std::optional<Value>& tolerance = match_.terms->tolerance;
  if (!tolerance) return "";
  if (a.kind == Kind::Any || b.kind == Kind::Any) throw Untranslatable{"a `tolerance` on columns of unknown types"};
  if (!is_number(a.kind) || !is_number(b.kind) || tolerance->exact == 0) return "";
  const std::string most = to_text(*tolerance);
  if (a.kind == Kind::Float || b.kind == Kind::Float) {
    const std::string gap = b.kind == Kind::Float ? gap_to_float(dialect_, a, b) : gap_to_float(dialect_, b, a);
    return format("(abs({}) <= {})", gap, fill_in(dialect_.as_double, {dialect_.quote_text(most)}));
  }
  const auto widened = [this](const SqlNumber& number) {
    return number.kind == Kind::Integer ? fill_in(dialect_.as_wide, {number.sql}) : number.sql;
  };
  const bool would_round = a.digits && b.digits && !result_digits(Op::Subtract, *a.digits, *b.digits).fit();
  const std::string gap = would_round ? wide_arithmetic(Op::Subtract, widened(a), *a.digits, widened(b), *b.digits)
                                      : format("({} - {})", widened(a), widened(b));
  // Spark's `abs` rounds.
  return format("({0} BETWEEN -{1} AND {1})", gap, most);
}

std::vector<std::string> MatchSql::key_names() const {
  std::vector<std::string> names;
  for (size_t part = 0; part < our_keys_.size(); ++part) names.push_back(format("key{}", part + 1));
  return names;
}

std::string MatchSql::differs_name(size_t value) { return format("differs{}", value + 1); }

std::string MatchSql::shown_name(bool ours, size_t column) {
  return format("{}_cell{}", ours ? "new" : "old", column + 1);
}

std::string_view MatchSql::word_for(RowChange change) {
  switch (change) {
    case RowChange::Changed:
      return "changed";
    case RowChange::Added:
      return "added";
    case RowChange::Removed:
      return "removed";
    case RowChange::RepeatedInOurs:
      return "repeated in new";
    case RowChange::RepeatedInTheirs:
      return "repeated in old";
  }
  unreachable();
}

std::string MatchSql::rows_of(bool ours, const std::vector<Carried>& carried) const {
  std::vector<std::string> items = {format("{} AS side", ours ? 1 : 0)};
  const std::vector<std::string> names = key_names();
  for (size_t part = 0; part < names.size(); ++part)
    items.push_back(format("{} AS {}", (ours ? our_keys_ : their_keys_)[part], names[part]));
  for (const Carried& column : carried)
    items.push_back(format("{} AS {}", column.is_ours == ours ? column.sql : "NULL", column.name));
  return format("SELECT {} FROM {} AS {}{}", join(items, ", "), (ours ? ours_ : theirs_).from, kAlias,
                where(ours ? our_filter_ : their_filter_));
}

std::string MatchSql::windowed_rows(const std::vector<Carried>& carried) const {
  const std::string keys = join(key_names(), ", ");
  const std::string of_key = format("OVER (PARTITION BY {})", keys);
  const std::string in_turn = format("OVER (PARTITION BY {} ORDER BY side)", keys);
  std::vector<std::string> items = {"side", keys, format("sum(side) {} AS in_new", of_key),
                                    format("sum(1 - side) {} AS in_old", of_key),
                                    format("row_number() {} AS nth", in_turn)};
  for (const Carried& column : carried) {
    const std::string of_old_row =
        format("CASE WHEN side = 0 THEN {1}.{0} ELSE lag({1}.{0}) {2} END AS {0}", column.name, kAlias, in_turn);
    items.push_back(column.is_ours ? column.name : of_old_row);
  }
  return format("(SELECT {0} FROM ({1} UNION ALL {2}) AS {3}) AS {3}", join(items, ", "), rows_of(true, carried),
                rows_of(false, carried), kAlias);
}

std::string MatchSql::compared_rows(bool whole_rows) const {
  std::vector<Carried> carried = values_;
  const auto carry_columns = [&](const Relation& relation, bool ours) {
    for (size_t i = 0; i < relation.columns.size(); ++i) {
      if (!relation.columns[i].child) carried.push_back({shown_name(ours, i), relation.access[i].sql, ours});
    }
  };
  if (whole_rows) {
    carry_columns(ours_, true);
    carry_columns(theirs_, false);
  }
  std::string flags;
  for (size_t i = 0; i < differs_.size(); ++i) flags += format(", {} AS {}", differs_[i], differs_name(i));
  const std::string difference = format(
      "CASE WHEN side = 1 AND in_new > 1 THEN '{}' WHEN side = 0 AND in_old > 1 THEN '{}' WHEN in_new > 1 OR in_old > "
      "1 "
      "THEN 'unpaired' WHEN in_old = 0 THEN '{}' WHEN in_new = 0 THEN '{}' WHEN {} THEN '{}' ELSE 'unchanged' END",
      word_for(RowChange::RepeatedInOurs), word_for(RowChange::RepeatedInTheirs), word_for(RowChange::Added),
      word_for(RowChange::Removed), differs_.empty() ? "FALSE" : sql_or(differs_), word_for(RowChange::Changed));
  return format("(SELECT *, {} AS difference{} FROM {} WHERE side = 1 OR in_new <> 1 OR in_old <> 1) AS {}", difference,
                flags, windowed_rows(carried), kAlias);
}

std::string MatchSql::standalone_query() const {
  std::vector<std::string> items = {"difference"};
  const std::vector<std::string> keys = key_names();
  for (size_t part = 0; part < keys.size(); ++part)
    items.push_back(format("{} AS {}", keys[part], dialect_.plain_name(match_.terms->keys[part].ours)));
  for (size_t i = 0; i < differs_.size(); ++i) {
    const std::string& name = match_.terms->values[i].ours;
    // A row of ours with a repeated key follows some other row, which is not its old self.
    items.push_back(format("CASE WHEN side = 0 OR difference = '{}' THEN {} END AS {}", word_for(RowChange::Changed),
                           values_[2 * i + 1].name, dialect_.plain_name("old_" + name)));
    items.push_back(format("{} AS {}", values_[2 * i].name, dialect_.plain_name("new_" + name)));
  }
  return format("SELECT {} FROM {} WHERE difference <> 'unchanged'", join(items, ", "), compared_rows(false));
}

std::string MatchSql::row_fails() const {
  const std::string prefix = own_prefix(ours_);
  std::vector<std::string> items;
  std::vector<std::string> same;
  for (const std::string& key : key_names()) {
    items.push_back(format("{0} AS {1}{0}", key, prefix));
    same.push_back(format("{}{} IS NOT DISTINCT FROM ({})", prefix, key, our_keys_[same.size()]));
  }
  return sql_and({our_filter_, format("(NOT EXISTS (SELECT 1 FROM (SELECT {} FROM {} WHERE difference = 'unchanged') "
                                      "AS {}keys WHERE {}))",
                                      join(items, ", "), compared_rows(false), prefix, join(same, " AND "))});
}

}  // namespace sluice
