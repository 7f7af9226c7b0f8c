// CASE, COALESCE, NULLIF, GREATEST and LEAST.
#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "exec/sql/printer.h"
#include "value/number.h"

namespace sluice {
namespace {

/// Whether a choice is between floats and numbers that would change if they were given the same type.
bool mixes_precisions(const Expr& choice) {
  const auto differs = [single = is_single(choice)](const ExprPtr& result) {
    if (result->op == Op::Literal) return is_exact(result->type.kind) && std::abs(to_double(result->value)) > 0x1p24;
    return result->type.kind != Kind::Float || is_single(*result) != single;
  };
  return choice.type.kind == Kind::Float && std::ranges::any_of(results_of(choice), differs);
}

}  // namespace

std::vector<ExprPtr> results_of(const Expr& choice) {
  std::vector<ExprPtr> results;
  for (size_t i = 0; i < choice.args.size(); ++i) {
    if (!is_condition_of(choice, i) && choice.args[i]->type.kind != Kind::Missing) results.push_back(choice.args[i]);
  }
  return results;
}

Sql SqlPrinter::print_result(const Expr& choice, const std::optional<Digits>& digits, const ExprPtr& result) {
  Sql sql = {print(result).value, print(result).unreadable};
  if (digits && !digits->fit()) {
    sql.value = at_scale_or_fail(sql.value, digits->scale);
  } else if (choice.type.kind == Kind::Timestamp && result->type.kind != Kind::Missing) {
    sql.value = in_utc(result);
  }
  return sql;
}

Sql SqlPrinter::print_choice(const Expr& expr) {
  if (relation_.streams && mixes_precisions(expr)) throw Untranslatable{"a choice between numbers of different types"};
  const std::optional<Digits> digits = digits_of_choice(expr);
  if (expr.args.size() == 1) return print_result(expr, digits, expr.args[0]);
  // Two CASEs with the same branches: one for the value, and one for whether it is unreadable.
  Sql sql{"CASE", "CASE"};
  const auto add_branch = [&sql](const std::string& start, const Sql& result) {
    sql.value += format(" {} {}", start, result.value);
    sql.unreadable += format(" {} {}", start, result.unreadable.empty() ? "FALSE" : result.unreadable);
  };
  // Each argument of a COALESCE is its own test.
  const bool has_conditions = expr.op == Op::Case;
  for (size_t i = 0; i + 1 < expr.args.size(); i += has_conditions ? 2 : 1) {
    const Sql& test = print(expr.args[i]);
    if (!test.unreadable.empty()) add_branch(format("WHEN {} THEN", test.unreadable), {"NULL", "TRUE"});
    const std::string condition = has_conditions ? test.value : test.value + " IS NOT NULL";
    const ExprPtr& result = expr.args[has_conditions ? i + 1 : i];
    add_branch(format("WHEN {} THEN", condition), print_result(expr, digits, result));
  }
  add_branch("ELSE", print_result(expr, digits, expr.args.back()));
  const bool may_be_unreadable = !any_unreadable(expr).empty();
  return {sql.value + " END", may_be_unreadable ? sql.unreadable + " END" : ""};
}

Sql SqlPrinter::print_extreme(const Expr& expr) {
  if (relation_.streams && mixes_precisions(expr)) throw Untranslatable{"a choice between numbers of different types"};
  const std::optional<Digits> digits = digits_of_choice(expr);
  std::string first = print_result(expr, digits, expr.args[0]).value;
  if (is_text(expr.type.kind)) first = fill_in(dialect_.by_code_point, {first});
  const std::string value = format("{}({}, {})", expr.op == Op::Greatest ? "greatest" : "least", first,
                                   print_result(expr, digits, expr.args[1]).value);
  return null_where_unreadable(value, print(expr.args[2]).unreadable);
}

Sql SqlPrinter::print_null_if(const Expr& expr) {
  const Sql& value = print(expr.args[0]);
  if (!print(expr.args[1]).unreadable.empty()) throw Untranslatable{"nullif with a value that may be unreadable"};
  const std::string equal = compared(expr.args[0], Op::Equal, expr.args[1]);
  return {format("CASE WHEN {} THEN NULL ELSE {} END", unbracketed(equal), value.value), value.unreadable,
          value.instant};
}

}  // namespace sluice
