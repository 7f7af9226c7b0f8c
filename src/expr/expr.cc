#include "expr/expr.h"

#include <algorithm>
#include <unordered_set>

#include "base/assert.h"
#include "expr/pattern.h"

namespace sluice {
namespace {

std::shared_ptr<Expr> make(Op op, std::vector<ExprPtr> args = {}) {
  auto expr = std::make_shared<Expr>();
  expr->op = op;
  expr->args = std::move(args);
  for (const ExprPtr& arg : expr->args) expr->depth = std::max(expr->depth, arg->depth + 1);
  return expr;
}

ExprPtr connect(Op op, std::vector<ExprPtr> parts) {
  std::erase(parts, nullptr);
  if (parts.size() < 2) return parts.empty() ? nullptr : parts[0];
  return make(op, std::move(parts));
}

}  // namespace

ExprPtr column(std::string name) {
  auto expr = make(Op::Column);
  expr->text = std::move(name);
  return expr;
}

ExprPtr literal(const Value& value) {
  auto expr = make(Op::Literal);
  expr->value = value;
  expr->type = {value.kind, value.kind == Kind::Decimal ? value.scale : int16_t{0}};
  if (has_bytes(value.kind)) expr->text = value.text();
  return expr;
}

ExprPtr untyped(std::string_view text) { return literal(Value::of(Kind::Cell, text)); }

ExprPtr call(Op op, std::vector<ExprPtr> args) { return make(op, std::move(args)); }

ExprPtr convert(Op op, ExprPtr arg, Kind kind) {
  SLUICE_ASSERT(op == Op::Cast || op == Op::Read);
  auto expr = make(op, {std::move(arg)});
  expr->type.kind = kind;
  return expr;
}

ExprPtr match(Op op, ExprPtr arg, std::string pattern) {
  SLUICE_ASSERT(is_pattern(op));
  auto expr = make(op, {std::move(arg)});
  expr->pattern = std::make_shared<Pattern>(op, pattern);
  expr->text = std::move(pattern);
  return expr;
}

ExprPtr is_in(ExprPtr arg, const std::vector<std::string>& untyped_values) {
  std::vector<ExprPtr> args = {std::move(arg)};
  for (const std::string& value : untyped_values) args.push_back(untyped(value));
  return make(Op::In, std::move(args));
}

ExprPtr all_of(std::vector<ExprPtr> parts) { return connect(Op::And, std::move(parts)); }
ExprPtr any_of(std::vector<ExprPtr> parts) { return connect(Op::Or, std::move(parts)); }

void walk(const ExprPtr& expr, const std::function<void(const Expr&)>& visit) {
  // The parser uses one operand twice for BETWEEN, so a tree of a few nodes can have very many paths.
  std::unordered_set<const Expr*> seen;
  const std::function<void(const Expr&)> descend = [&](const Expr& node) {
    const bool is_new = seen.insert(&node).second;
    if (!is_new) return;
    visit(node);
    for (const ExprPtr& arg : node.args) descend(*arg);
  };
  if (expr) descend(*expr);
}

bool is_condition_of(const Expr& choice, size_t position) {
  if (choice.op == Op::Greatest || choice.op == Op::Least) return position == 2;
  const bool is_else = position + 1 == choice.args.size();
  return choice.op == Op::Case && position % 2 == 0 && !is_else;
}

std::vector<std::string> column_names(const ExprPtr& expr) {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  walk(expr, [&](const Expr& node) {
    if (node.op != Op::Column) return;
    const bool is_new = seen.insert(node.text).second;
    if (is_new) names.push_back(node.text);
  });
  return names;
}

}  // namespace sluice
