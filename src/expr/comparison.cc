#include "expr/comparison.h"

#include <algorithm>
#include <optional>

#include "base/assert.h"
#include "expr/cell_rules.h"
#include "expr/text_origin.h"
#include "value/convert.h"
#include "value/text_order.h"

namespace sluice {
namespace {

/// Of two values that do not compare, and of which one at least is text: the kind that the text should have spelled.
Kind wanted_kind(const Value& a, const Value& b, const Locale& locale) {
  if (!is_text(a.kind)) return a.kind;
  if (!is_text(b.kind)) return b.kind;
  const Kind first = infer_kind(a, locale).kind;
  return is_text(first) ? infer_kind(b, locale).kind : first;
}

Value incomparable(const Value& a, const Value& b, const Locale& locale) {
  if (!is_text(a.kind) && !is_text(b.kind)) return Value::unreadable(Fault::Mismatch);
  const Kind wanted = wanted_kind(a, b, locale);
  return Value::unreadable(fault_of(is_number(wanted) ? kAnyNumber : wanted));
}

Value truth_by_order(Op comparison, bool ordering, const Value& a, const Value& b, const Locale& locale) {
  const std::optional<int> order = compare(a, b, locale, ordering);
  return order ? Value::boolean(satisfies(comparison, *order)) : incomparable(a, b, locale);
}

bool is_doubtful_word(const Expr& arg, const Value& value) {
  return arg.cell_rules && value.kind == Kind::Cell && arg.cell_rules->is_doubtful(value.text());
}

/// Of two cells, `NA` is missing if the other shows that they are numbers or times. Two such words have no order.
bool lacks_quantity(const Expr& comparison, const Value& a, const Value& b, bool ordering) {
  const bool left = is_doubtful_word(*comparison.args[0], a);
  const bool right = is_doubtful_word(*comparison.args[1], b);
  if (left == right) return left && ordering;
  const Value& other = left ? b : a;
  return other.kind == Kind::Cell && spells_quantity(other, *comparison.locale);
}

bool comes_from_cell(const Expr& arg, const Value& value) {
  return arg.op != Op::Literal && (value.kind == Kind::Cell || original_kind(arg) == Kind::Cell);
}

/// An ordering of two texts that no source declares as text. Empty for any other.
std::optional<Value> order_untyped(const Expr& comparison, const Value& a, const Value& b) {
  if (!is_text(a.kind) || !is_text(b.kind)) return std::nullopt;
  const Expr& left = *comparison.args[0];
  const Expr& right = *comparison.args[1];
  const bool two_cells = comes_from_cell(left, a) && comes_from_cell(right, b);
  if (!two_cells && (is_declared_text(left) || is_declared_text(right))) return std::nullopt;
  const Value order = order_texts(a, b, *comparison.locale, two_cells);
  return order.present() ? Value::boolean(satisfies(comparison.op, static_cast<int>(order.exact))) : order;
}

}  // namespace

bool satisfies(Op comparison, int order) {
  SLUICE_ASSERT(is_comparison(comparison));
  if (order == 0) return comparison == Op::Equal || comparison == Op::LessEqual || comparison == Op::GreaterEqual;
  if (order < 0) return comparison == Op::NotEqual || comparison == Op::Less || comparison == Op::LessEqual;
  return comparison == Op::NotEqual || comparison == Op::Greater || comparison == Op::GreaterEqual;
}

Value are_equal(const Value& a, const Value& b, const Locale& locale) {
  return truth_by_order(Op::Equal, false, a, b, locale);
}

Value apply_comparison(const Expr& comparison, const Value& a, const Value& b) {
  const bool ordering = is_ordering(comparison.op);
  if (lacks_quantity(comparison, a, b, ordering)) return {};
  if (ordering) {
    const std::optional<Value> untyped = order_untyped(comparison, a, b);
    return untyped ? *untyped : truth_by_order(comparison.op, ordering, a, b, *comparison.locale);
  }
  const Value result = truth_by_order(comparison.op, ordering, a, b, *comparison.locale);
  if (result.present()) return result;
  // In a column of mixed kinds, the number 1 is simply not 'abc'.
  const bool names_text =
      std::ranges::any_of(comparison.args, [](const ExprPtr& arg) { return is_text(arg->value.kind); });
  return names_text ? Value::boolean(comparison.op == Op::NotEqual) : result;
}

}  // namespace sluice
