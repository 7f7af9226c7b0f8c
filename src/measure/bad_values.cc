#include "measure/bad_values.h"

#include <algorithm>
#include <set>

namespace sluice {
namespace {

constexpr size_t kMostParts = 8;

/// It leaves out a column that is only asked whether it has a value, since a source need not give that value, and a
/// list, of which only some elements are at fault.
void add_columns_with_values(const ExprPtr& expr, std::vector<ExprPtr>& columns, std::set<const Expr*>& seen) {
  if (columns.size() > kMostParts || expr->op == Op::EachElement || !seen.insert(expr.get()).second) return;
  if (expr->op == Op::Column) {
    const auto is_the_same = [&](const ExprPtr& known) { return known->column == expr->column; };
    if (std::ranges::none_of(columns, is_the_same)) columns.push_back(expr);
    return;
  }
  for (const ExprPtr& arg : expr->args) {
    if (arg->op != Op::Column || !asks_only_presence(expr->op)) add_columns_with_values(arg, columns, seen);
  }
}

}  // namespace

std::vector<ExprPtr> bad_value_parts(const Measure& measure) {
  std::vector<ExprPtr> parts = measure.keys();
  std::set<const Expr*> seen;
  if (const auto* predicate = measure.as<Predicate>()) add_columns_with_values(predicate->holds, parts, seen);
  if (parts.size() > kMostParts || std::ranges::count(parts, Op::EachElement, &Expr::op) > 0) parts.clear();
  return parts;
}

uint64_t fewest_rows_to_tell(const Measure& measure) {
  const auto* uniqueness = measure.as<Uniqueness>();
  const bool rows_fail_in_pairs = uniqueness != nullptr && uniqueness->keep == Keep::None;
  return rows_fail_in_pairs ? 3 : 2;
}

}  // namespace sluice
