#include "expr/row_evaluator.h"

#include <algorithm>

#include "expr/apply.h"

namespace sluice {

RowEvaluator::RowEvaluator(const Record& record) {
  for (const Record::Field& field : record.fields) {
    const Record::Field*& known = fields_[field.name];
    // A top-level column hides a child with the same dotted name.
    if (known == nullptr || known->child) known = &field;
  }
}

const Record::Field* RowEvaluator::field(const std::string& name) const {
  const auto found = fields_.find(name);
  return found != fields_.end() ? found->second : nullptr;
}

Value RowEvaluator::value(const Expr& expr) {
  if (expr.op == Op::Column) {
    const Record::Field* stored = field(expr.text);
    return stored != nullptr ? apply_cell_rules(expr, stored->value) : Value{};
  }
  if (const auto known = known_.find(&expr); known != known_.end()) return known->second;
  std::vector<Value> args;
  for (const ExprPtr& arg : operands(expr)) args.push_back(value(*arg));
  const Value result = apply(expr, args, arena_);
  known_[&expr] = result;
  return result;
}

ExprPtr RowEvaluator::unreadable_part(const ExprPtr& expr) {
  if (!expr || value(*expr).kind != Kind::Unreadable) return nullptr;
  for (const ExprPtr& arg : operands(*expr)) {
    if (ExprPtr inner = unreadable_part(arg)) return inner;
  }
  return expr;
}

}  // namespace sluice
