// Predicates, columns and literals. printer_values.cc has the functions and the arithmetic.
#include "exec/sql/printer.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "expr/cell_rules.h"
#include "expr/pattern.h"
#include "value/number.h"

namespace sluice {
namespace {

std::string connect(std::vector<std::string> conditions, std::string_view word) {
  std::erase(conditions, "");
  return conditions.size() < 2 ? join(conditions, "") : "(" + join(conditions, word) + ")";
}

std::string_view symbol_of(Op comparison) {
  constexpr std::string_view kSymbols[] = {"=", "<>", "<", "<=", ">", ">="};
  return kSymbols[static_cast<int>(comparison) - static_cast<int>(Op::Equal)];
}

bool is_months(const ExprPtr& expr) { return expr->op == Op::Literal && expr->value.in_months; }

/// Whether a choice is between floats and numbers that would change if they were given the same type.
bool mixes_precisions(const Expr& choice) {
  const auto differs = [single = is_single(choice)](const ExprPtr& result) {
    if (result->op == Op::Literal) return is_exact(result->type.kind) && std::abs(to_double(result->value)) > 0x1p24;
    return result->type.kind != Kind::Float || is_single(*result) != single;
  };
  return choice.type.kind == Kind::Float && std::ranges::any_of(results_of(choice), differs);
}

}  // namespace

std::string sql_and(std::vector<std::string> conditions) { return connect(std::move(conditions), " AND "); }
std::string sql_or(std::vector<std::string> conditions) { return connect(std::move(conditions), " OR "); }

std::string unbracketed(const std::string& sql) { return sql.starts_with('(') ? sql.substr(1, sql.size() - 2) : sql; }

const Sql& SqlPrinter::print(const ExprPtr& expr) {
  if (const auto known = printed_.find(expr.get()); known != printed_.end()) return known->second;
  Sql sql = print_node(*expr);
  if (sql.value.size() + sql.unreadable.size() > (size_t{4} << 20)) throw Untranslatable{"an expression this large"};
  return printed_[expr.get()] = std::move(sql);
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

std::string SqlPrinter::print_literal(const Value& value, bool instant) const {
  if (value.missing()) return "NULL";
  if (has_bytes(value.kind)) return dialect_.quote_text(value.text());
  if (value.kind == Kind::Float) return fill_in(dialect_.as_double, {dialect_.quote_text(to_text(value))});
  if (value.kind == Kind::Boolean) return upper(to_text(value));
  if (is_number(value.kind))
    return format("{}{}{}", value.exact < 0 ? "(" : "", to_text(value), value.exact < 0 ? ")" : "");
  if (value.in_months) return fill_in(dialect_.months_literal, {to_text(Value::integer(value.exact))});
  if (value.exact % 1000 != 0) throw Untranslatable{"a time finer than a microsecond"};
  if (value.kind == Kind::Duration)
    return fill_in(dialect_.seconds_literal, {to_text(normalise(Value::of(Kind::Decimal, value.exact, 9)))});
  std::string text = to_text(value);
  if (value.kind != Kind::Timestamp) return format("{} '{}'", upper(to_string(value.kind)), text);
  text.pop_back();
  text[text.find('T')] = ' ';
  return fill_in(instant ? dialect_.instant_literal : dialect_.wall_literal, {text});
}

std::string SqlPrinter::print_missing(const ExprPtr& arg) {
  if (arg->op == Op::Column && relation_.access[arg->column].has_nan) {
    const std::string& stored = relation_.access[arg->column].sql;
    return format("({} IS NULL OR {})", stored, fill_in(dialect_.is_nan, {stored}));
  }
  const Sql& sql = print(arg);
  return sql.unreadable.empty() ? format("({} IS NULL)", sql.value)
                                : format("CASE WHEN {} THEN NULL ELSE {} IS NULL END", sql.unreadable, sql.value);
}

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

Sql SqlPrinter::print_choice(const Expr& expr) {
  if (relation_.streams && mixes_precisions(expr)) throw Untranslatable{"a choice between numbers of different types"};
  const std::optional<Digits> digits = digits_of_choice(expr);
  const auto result = [&](const ExprPtr& arg) {
    if (digits && !digits->fit()) return at_scale_or_fail(print(arg).value, digits->scale);
    return expr.type.kind == Kind::Timestamp && arg->type.kind != Kind::Missing ? in_utc(arg) : print(arg).value;
  };
  const auto unreadable = [&](const ExprPtr& arg) {
    return print(arg).unreadable.empty() ? "FALSE" : print(arg).unreadable;
  };
  Sql sql{"CASE", "CASE"};
  const size_t step = expr.op == Op::Case ? 2 : 1;
  for (size_t i = 0; i + 1 < expr.args.size(); i += step) {
    const Sql& test = print(expr.args[i]);
    const std::string condition = test.value + (expr.op == Op::Case ? "" : " IS NOT NULL");
    if (!test.unreadable.empty()) {
      sql.value += format(" WHEN {} THEN NULL", test.unreadable);
      sql.unreadable += format(" WHEN {} THEN TRUE", test.unreadable);
    }
    sql.value += format(" WHEN {} THEN {}", condition, result(expr.args[i + step - 1]));
    sql.unreadable += format(" WHEN {} THEN {}", condition, unreadable(expr.args[i + step - 1]));
  }
  if (expr.args.size() == 1) return {result(expr.args[0]), print(expr.args[0]).unreadable};
  sql.value += format(" ELSE {} END", result(expr.args.back()));
  sql.unreadable += format(" ELSE {} END", unreadable(expr.args.back()));
  if (std::ranges::all_of(expr.args, [&](const ExprPtr& arg) { return print(arg).unreadable.empty(); }))
    sql.unreadable.clear();
  return sql;
}

std::string SqlPrinter::comparand(const ExprPtr& arg, const ExprPtr& other) {
  const Type& type = arg->type;
  const bool unknown = other->type.kind == Kind::Any;
  if (arg->op == Op::Literal && type.kind == Kind::Timestamp)
    return print_literal(arg->value, unknown || print(other).instant);
  if (arg->op == Op::Literal && type.kind == Kind::Decimal && is_single(*other))
    return fill_in(dialect_.as_single, {print(arg).value});
  if (!is_moment(type.kind) || !is_moment(other->type.kind)) return print(arg).value;
  const bool alike =
      type.kind == other->type.kind && (other->op == Op::Literal || print(arg).instant == print(other).instant);
  return alike ? print(arg).value : in_utc(arg);
}

std::string SqlPrinter::print_comparison(const ExprPtr& a, Op op, const ExprPtr& b) {
  if (is_months(a) || is_months(b)) throw Untranslatable{"a comparison with a number of months"};
  if (const auto exact = exact_comparison(dialect_, number(a), symbol_of(op), number(b))) return *exact;
  const bool orders_text = op != Op::Equal && op != Op::NotEqual && is_text(a->type.kind);
  const std::string left = orders_text ? fill_in(dialect_.by_code_point, {comparand(a, b)}) : comparand(a, b);
  return format("({} {} {})", left, symbol_of(op), comparand(b, a));
}

std::string SqlPrinter::print_in(const Expr& expr) {
  const ExprPtr& subject = expr.args[0];
  std::vector<std::string> listed;
  std::vector<std::string> tests;
  for (const ExprPtr& item : std::span(expr.args).subspan(1)) {
    if (is_months(item) || exact_comparison(dialect_, number(subject), "=", number(item))) {
      tests.push_back(print_comparison(subject, Op::Equal, item));
    } else {
      listed.push_back(comparand(item, subject));
    }
  }
  if (!listed.empty()) tests.push_back(format("({} IN ({}))", comparand(subject, expr.args[1]), join(listed, ", ")));
  return sql_or(tests);
}

std::string SqlPrinter::print_pattern(const Expr& expr) {
  const std::string& text = print(expr.args[0]).value;
  if (expr.op == Op::Like && expr.text.find('\\') == std::string::npos)
    return format("({} LIKE {})", text, dialect_.quote_text(expr.text));
  const std::string regex =
      translate_regex(expr.op == Op::IsBlank ? std::string(kAnyWhiteSpace) : expr.pattern->regex(),
                      expr.op != Op::Search, dialect_.regex);
  return fill_in(dialect_.search, {text, dialect_.quote_text(regex)});
}

Sql SqlPrinter::print_node(const Expr& expr) {
  if (expr.op == Op::Column) return print_column(expr);
  if (expr.op == Op::Literal) return {print_literal(expr.literal(), false)};
  if (expr.op == Op::And || expr.op == Op::Or) return print_connective(expr);
  if (expr.op == Op::Case || expr.op == Op::Coalesce) return print_choice(expr);
  if (expr.op == Op::Read) return print_read(expr);
  const ExprPtr& first = expr.args[0];
  if (first->op == Op::Column && relation_.access[first->column].is_json && !first->cell_rules) {
    const std::string& json = relation_.access[first->column].sql;
    if (expr.op == Op::IsMissing) return {format("({} IS NULL)", json)};
    if (expr.op == Op::IsEmpty) return {format(R"(coalesce({} = '""', FALSE))", json)};
  }
  const Sql& arg = print(first);
  const bool is_text_or_unknown = is_text(first->type.kind) || first->type.kind == Kind::Any;
  Sql sql = expr.op >= Op::Add && expr.op <= Op::Modulo ? print_arithmetic(expr) : Sql{};
  std::vector<std::string> unreadable = {sql.unreadable};
  for (const ExprPtr& each : expr.args) unreadable.push_back(print(each).unreadable);
  sql.unreadable = sql_or(unreadable);
  if (!sql.value.empty()) return sql;

  if (is_comparison(expr.op)) return {print_comparison(first, expr.op, expr.args[1]), sql.unreadable};
  if (expr.op == Op::NullIf) {
    if (!print(expr.args[1]).unreadable.empty()) throw Untranslatable{"nullif with a value that may be unreadable"};
    const std::string equal = print_comparison(first, Op::Equal, expr.args[1]);
    return {format("CASE WHEN {} THEN NULL ELSE {} END", unbracketed(equal), arg.value), sql.unreadable, arg.instant};
  }
  if (expr.op == Op::IsEmpty)
    return {is_text(first->type.kind) ? format("coalesce({} = '', FALSE)", arg.value) : "FALSE"};
  if (expr.op == Op::IsReadable) {
    const std::string& stored = first->op == Op::Read ? print(first->args[0]).value : arg.value;
    return {format("CASE WHEN {} IS NOT NULL THEN {} IS NOT NULL END", stored, arg.value)};
  }
  if (expr.op == Op::Not) {
    sql.value = negated(first);
  } else if (expr.op == Op::IsMissing) {
    sql.value = print_missing(first);
  } else if (expr.op == Op::In) {
    sql.value = print_in(expr);
  } else if (expr.op == Op::IsBlank && !is_text_or_unknown) {
    if (first->type.kind == Kind::Nested) throw Untranslatable{"`not_empty` on a list or an object"};
    sql.value = format("CASE WHEN {} IS NOT NULL THEN FALSE END", arg.value);
  } else {
    sql.value = is_predicate(expr.op) ? print_pattern(expr) : print_function(expr);
  }
  return sql;
}

}  // namespace sluice
