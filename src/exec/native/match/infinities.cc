#include "exec/native/match/infinities.h"

#include <limits>
#include <string>

#include "base/text.h"

namespace sluice {

std::optional<Value> infinity_spelled_by(const Value& value) {
  if (!is_text(value.kind)) return std::nullopt;
  std::string_view text = trim(value.text());
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string word = lower(text);
  if (word != "inf" && word != "infinity") return std::nullopt;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return Value::floating(is_negative ? -kInfinity : kInfinity);
}

const Vector& values_with_infinities(const Expr& expr, Evaluator& evaluator, size_t count, VectorStore& store) {
  const Vector& read = evaluator.values(expr);
  const bool reads_floats = expr.op == Op::Read && expr.type.kind == Kind::Float;
  if (!reads_floats || read.states == nullptr || count_bytes(read.states, count, kUnreadable) == 0) return read;
  const Vector& texts = evaluator.values(*expr.args[0]);
  auto* items = store.items<Value>(count);
  for (size_t row = 0; row < count; ++row) {
    items[row] = read.at(row);
    if (read.states[row] == kUnreadable) items[row] = infinity_spelled_by(texts.at(row)).value_or(items[row]);
  }
  store.vector = {read.type, Layout::Values, items};
  return store.vector;
}

}  // namespace sluice
