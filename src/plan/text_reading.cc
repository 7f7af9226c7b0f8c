#include "plan/text_reading.h"

#include <map>

#include "expr/word_reading.h"

namespace sluice {
namespace {

bool takes_words_for_missing(const Expr& node) {
  return node.op == Op::Column && reading_of(node) == WordReading::Typed;
}

/// The parser shares operands, so each node is rewritten once, into `done`, and stays shared.
ExprPtr rewritten(const ExprPtr& expr, std::map<ExprPtr, ExprPtr>& done) {
  if (const auto known = done.find(expr); known != done.end()) return known->second;
  auto copy = std::make_shared<Expr>(*expr);
  if (takes_words_for_missing(*expr)) copy->cell_rules = std::make_shared<CellRules>(WordReading::Text);
  for (ExprPtr& arg : copy->args) arg = rewritten(arg, done);
  done[expr] = copy;
  return copy;
}

}  // namespace

ExprPtr with_words_as_text(const ExprPtr& filter) {
  bool has_such_column = false;
  walk(filter, [&](const Expr& node) { has_such_column |= takes_words_for_missing(node); });
  if (!has_such_column) return nullptr;
  std::map<ExprPtr, ExprPtr> done;
  return rewritten(filter, done);
}

}  // namespace sluice
