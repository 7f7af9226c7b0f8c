// Predicates.
#include <span>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/printer.h"
#include "expr/pattern.h"

namespace sluice {
namespace {

std::string_view symbol_of(Op comparison) {
  if (comparison == Op::Equal) return "=";
  if (comparison == Op::NotEqual) return "<>";
  if (comparison == Op::Less) return "<";
  if (comparison == Op::LessEqual) return "<=";
  if (comparison == Op::Greater) return ">";
  if (comparison == Op::GreaterEqual) return ">=";
  unreachable();
}

bool is_months(const ExprPtr& expr) { return is_literal(expr) && expr->value.in_months; }

}  // namespace

std::string SqlPrinter::print_not(const Expr& expr) { return negated(expr.args[0]); }

Sql SqlPrinter::print_connective(const Expr& expr) {
  std::vector<std::string> values;
  std::vector<std::string> unreadable;
  for (const ExprPtr& arg : expr.args) {
    values.push_back(print(arg).value);
    unreadable.push_back(print(arg).unreadable);
  }
  Sql sql{expr.op == Op::And ? sql_and(values) : sql_or(values), sql_or(unreadable)};
  if (!sql.unreadable.empty()) sql.unreadable = format("({} AND {} IS NULL)", sql.unreadable, sql.value);
  return sql;
}

const std::string* SqlPrinter::json_of(const Expr& expr) const {
  if (expr.op != Op::Column || expr.cell_rules) return nullptr;
  const Relation::Access& access = relation_.access[expr.column];
  return access.is_json ? &access.sql : nullptr;
}

Sql SqlPrinter::print_is_missing(const Expr& expr) {
  const ExprPtr& arg = expr.args[0];
  if (const std::string* json = json_of(*arg)) return {format("({} IS NULL)", *json)};
  const Sql& sql = print(arg);
  if (arg->op == Op::Column && relation_.access[arg->column].has_nan) {
    const std::string& stored = relation_.access[arg->column].sql;
    return {format("({} IS NULL OR {})", stored, fill_in(dialect_.is_nan, {stored}))};
  }
  if (sql.unreadable.empty()) return {format("({} IS NULL)", sql.value)};
  return {format("CASE WHEN {} THEN NULL ELSE {} IS NULL END", sql.unreadable, sql.value), sql.unreadable};
}

Sql SqlPrinter::print_is_empty(const Expr& expr) {
  const ExprPtr& arg = expr.args[0];
  if (const std::string* json = json_of(*arg)) return {format(R"(coalesce({} = '""', FALSE))", *json)};
  const std::string& value = print(arg).value;
  return {is_text(arg->type.kind) ? format("coalesce({} = '', FALSE)", value) : "FALSE"};
}

std::string SqlPrinter::print_is_blank(const Expr& expr) {
  const Kind kind = expr.args[0]->type.kind;
  const std::string& value = print(expr.args[0]).value;
  if (is_text(kind) || kind == Kind::Any) return matched(value, std::string(kAnyWhiteSpace), true);
  if (kind == Kind::Nested) throw Untranslatable{"`not_empty` on a list or an object"};
  return format("CASE WHEN {} IS NOT NULL THEN FALSE END", value);
}

Sql SqlPrinter::print_is_readable(const Expr& expr) {
  const ExprPtr& arg = expr.args[0];
  const std::string& read = print(arg).value;
  const std::string& stored = arg->op == Op::Read ? print(arg->args[0]).value : read;
  return {format("CASE WHEN {} IS NOT NULL THEN {} IS NOT NULL END", stored, read)};
}

Sql SqlPrinter::print_is_distinct(const Expr& expr) {
  const std::string value =
      format("coalesce({}, {} <> {})", print(expr.args[0]).value, print(expr.args[1]).value, print(expr.args[2]).value);
  return null_where_unreadable(value, any_unreadable(expr));
}

std::string SqlPrinter::comparand(const ExprPtr& arg, const ExprPtr& other) {
  const Type& type = arg->type;
  const bool other_is_unknown = other->type.kind == Kind::Any;
  if (is_literal(arg) && type.kind == Kind::Timestamp)
    return print_literal(arg->value, other_is_unknown || print(other).instant);
  if (is_literal(arg) && type.kind == Kind::Decimal && is_single(*other))
    return fill_in(dialect_.as_single, {print(arg).value});
  if (!is_moment(type.kind) || !is_moment(other->type.kind)) return print(arg).value;
  const bool alike = type.kind == other->type.kind && (is_literal(other) || print(arg).instant == print(other).instant);
  return alike ? print(arg).value : in_utc(arg);
}

std::string SqlPrinter::compared(const ExprPtr& a, Op op, const ExprPtr& b) {
  if (is_months(a) || is_months(b)) throw Untranslatable{"a comparison with a number of months"};
  if (const auto exact = exact_comparison(dialect_, number(a), symbol_of(op), number(b))) return *exact;
  const bool orders_text = is_ordering(op) && is_text(a->type.kind);
  const std::string left = orders_text ? fill_in(dialect_.by_code_point, {comparand(a, b)}) : comparand(a, b);
  return format("({} {} {})", left, symbol_of(op), comparand(b, a));
}

std::string SqlPrinter::print_comparison(const Expr& expr) { return compared(expr.args[0], expr.op, expr.args[1]); }

std::string SqlPrinter::print_in(const Expr& expr) {
  const ExprPtr& subject = expr.args[0];
  std::vector<std::string> listed;
  std::vector<std::string> tests;
  for (const ExprPtr& item : std::span(expr.args).subspan(1)) {
    if (is_months(item) || exact_comparison(dialect_, number(subject), "=", number(item))) {
      tests.push_back(compared(subject, Op::Equal, item));
    } else {
      listed.push_back(comparand(item, subject));
    }
  }
  if (!listed.empty()) tests.push_back(format("({} IN ({}))", comparand(subject, expr.args[1]), join(listed, ", ")));
  return sql_or(tests);
}

std::string SqlPrinter::matched(const std::string& text, const std::string& regex, bool whole) const {
  return fill_in(dialect_.search, {text, dialect_.quote_text(translate_regex(regex, whole, dialect_.regex))});
}

std::string SqlPrinter::print_pattern(const Expr& expr) {
  const std::string& text = print(expr.args[0]).value;
  const bool is_plain_like = expr.op == Op::Like && expr.text.find('\\') == std::string::npos;
  if (is_plain_like) return format("({} LIKE {})", text, dialect_.quote_text(expr.text));
  return matched(text, expr.pattern->regex(), expr.op != Op::Search);
}

}  // namespace sluice
