// Columns, literals, and which function prints each operator. Those are in the files beside this one.
#include "exec/sql/printer.h"

#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "expr/cell_rules.h"
#include "value/number.h"

namespace sluice {
namespace {

std::string connect(std::vector<std::string> conditions, std::string_view word) {
  std::erase(conditions, "");
  return conditions.size() < 2 ? join(conditions, "") : "(" + join(conditions, word) + ")";
}

}  // namespace

std::string sql_and(std::vector<std::string> conditions) { return connect(std::move(conditions), " AND "); }
std::string sql_or(std::vector<std::string> conditions) { return connect(std::move(conditions), " OR "); }

Sql null_where_unreadable(const std::string& value, const std::string& unreadable) {
  if (unreadable.empty()) return {value};
  return {format("CASE WHEN {} THEN NULL ELSE {} END", unreadable, value), unreadable};
}

std::string unbracketed(const std::string& sql) { return sql.starts_with('(') ? sql.substr(1, sql.size() - 2) : sql; }

const Sql& SqlPrinter::print(const ExprPtr& expr) {
  if (const auto known = printed_.find(expr.get()); known != printed_.end()) return known->second;
  Sql sql = print_node(*expr);
  constexpr size_t kMostBytes = size_t{4} << 20;
  if (sql.value.size() + sql.unreadable.size() > kMostBytes) throw Untranslatable{"an expression this large"};
  return printed_.emplace(expr.get(), std::move(sql)).first->second;
}

std::string SqlPrinter::key(const ExprPtr& expr) {
  if (!print(expr).unreadable.empty()) throw Untranslatable{"a key or filter that may be unreadable"};
  return print(expr).value;
}

std::string SqlPrinter::foreign_key(const ExprPtr& expr) {
  return print(expr).instant ? fill_in(dialect_.as_wall, {key(expr)}) : key(expr);
}

std::string SqlPrinter::negated(const ExprPtr& expr) {
  return expr->op == Op::Not ? print(expr->args[0]).value : format("(NOT {})", print(expr).value);
}

Sql SqlPrinter::print_column(const Expr& expr) const {
  const Relation::Access& access = relation_.access[expr.column];
  if (access.is_json) throw Untranslatable{"a value inside JSON"};
  Sql sql{access.sql, "", expr.type.kind == Kind::Timestamp && !expr.type.local};
  if (access.has_nan) sql.value = fill_in(dialect_.nan_as_null, {access.sql});
  if (const CellRules* rules = expr.cell_rules.get()) {
    if (rules->trims) throw Untranslatable{"the `trim` option"};
    std::vector<std::string> words;
    for (const std::string& word : rules->words) words.push_back(dialect_.quote_text(word));
    const std::string text = expr.type.kind == Kind::Any ? fill_in(dialect_.as_text, {access.sql}) : access.sql;
    sql.value =
        format("CASE WHEN trim(BOTH ' \t' FROM {}) NOT IN ({}) THEN {} END", text, join(words, ", "), access.sql);
  }
  return sql;
}

std::string SqlPrinter::print_time_literal(const Value& value, bool instant) const {
  if (value.in_months) return fill_in(dialect_.months_literal, {to_text(Value::integer(value.exact))});
  if (value.exact % 1000 != 0) throw Untranslatable{"a time finer than a microsecond"};
  if (value.kind == Kind::Duration)
    return fill_in(dialect_.seconds_literal, {to_text(normalise(Value::decimal(value.exact, 9)))});
  std::string text = to_text(value);
  if (value.kind != Kind::Timestamp) return format("{} '{}'", upper(to_string(value.kind)), text);
  SLUICE_ASSERT(text.ends_with('Z'));
  text.pop_back();
  text[text.find('T')] = ' ';
  return fill_in(instant ? dialect_.instant_literal : dialect_.wall_literal, {text});
}

std::string SqlPrinter::print_literal(const Value& value, bool instant) const {
  if (value.missing()) return "NULL";
  if (has_bytes(value.kind)) return dialect_.quote_text(value.text());
  if (value.kind == Kind::Float) return fill_in(dialect_.as_double, {dialect_.quote_text(to_text(value))});
  if (value.kind == Kind::Boolean) return upper(to_text(value));
  if (is_exact(value.kind)) return value.exact < 0 ? format("({})", to_text(value)) : to_text(value);
  return print_time_literal(value, instant);
}

std::string SqlPrinter::any_unreadable(const Expr& expr, const std::string& own) {
  std::vector<std::string> conditions = {own};
  for (const ExprPtr& arg : expr.args) conditions.push_back(print(arg).unreadable);
  return sql_or(std::move(conditions));
}

Sql SqlPrinter::print_strict(const Expr& expr, std::string (SqlPrinter::*print_value)(const Expr&)) {
  // The arguments come first, so that the innermost part that is Untranslatable is the one that is named.
  std::string unreadable = any_unreadable(expr);
  return {(this->*print_value)(expr), std::move(unreadable)};
}

Sql SqlPrinter::print_node(const Expr& expr) {
  switch (expr.op) {
    case Op::Column:
      return print_column(expr);
    case Op::Element:
      return print_element(expr);
    case Op::Literal:
      return {print_literal(expr.literal(), false)};
    case Op::Not:
      return print_strict(expr, &SqlPrinter::print_not);
    case Op::And:
    case Op::Or:
      return print_connective(expr);
    case Op::IsMissing:
      return print_is_missing(expr);
    case Op::IsEmpty:
      return print_is_empty(expr);
    case Op::IsBlank:
      return print_strict(expr, &SqlPrinter::print_is_blank);
    case Op::IsReadable:
      return print_is_readable(expr);
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      return print_strict(expr, &SqlPrinter::print_comparison);
    case Op::IsDistinct:
      return print_is_distinct(expr);
    case Op::EachElement:
      return print_each_element(expr);
    case Op::In:
      return print_strict(expr, &SqlPrinter::print_in);
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
      return print_strict(expr, &SqlPrinter::print_pattern);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
      return print_arithmetic(expr);
    case Op::Negate:
    case Op::Abs:
      return print_strict(expr, &SqlPrinter::print_sign_change);
    case Op::Round:
      return print_strict(expr, &SqlPrinter::print_round);
    case Op::Concat:
      return print_strict(expr, &SqlPrinter::print_concat);
    case Op::Lower:
    case Op::Upper:
      return print_strict(expr, &SqlPrinter::print_case_change);
    case Op::Trim:
      return print_strict(expr, &SqlPrinter::print_trim);
    case Op::Length:
      return print_strict(expr, &SqlPrinter::print_length);
    case Op::Replace:
      return print_strict(expr, &SqlPrinter::print_replace);
    case Op::Substring:
      return print_strict(expr, &SqlPrinter::print_substring);
    case Op::Year:
    case Op::Month:
    case Op::Day:
    case Op::Extract:
      return print_strict(expr, &SqlPrinter::print_time_part);
    case Op::DateTrunc:
      return print_strict(expr, &SqlPrinter::print_date_trunc);
    case Op::DateOf:
      return print_strict(expr, &SqlPrinter::print_date_of);
    case Op::Localise:
      return print_strict(expr, &SqlPrinter::print_localise);
    case Op::Case:
    case Op::Coalesce:
      return print_choice(expr);
    case Op::Greatest:
    case Op::Least:
      return print_extreme(expr);
    case Op::NullIf:
      return print_null_if(expr);
    case Op::Read:
      return print_read(expr);
    case Op::Now:
    case Op::CurrentDate:
    case Op::Cast:
      // Binding leaves none of these.
      break;
  }
  unreachable();
}

}  // namespace sluice
