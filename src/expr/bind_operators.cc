// The kinds that each operator takes and gives.
#include <algorithm>
#include <span>
#include <utility>

#include "base/assert.h"
#include "expr/bind.h"
#include "expr/single_values.h"
#include "expr/time_parts.h"
#include "expr/typing.h"
#include "expr/word_reading.h"

namespace sluice {
namespace {

void refuse_lists_and_objects(const Expr& expr, const std::vector<ExprPtr>& args) {
  if (expr.op == Op::Cast || !needs_single_values(expr)) return;
  for (const ExprPtr& arg : args) {
    if (kind_of(arg) == Kind::Nested) fail_not_single(arg);
  }
}

bool are_all_one_node(const std::vector<ExprPtr>& args) {
  return std::ranges::count(args, args[0]) == std::ssize(args);
}

bool may_have_fraction(const ExprPtr& value) {
  return kind_of(value) == Kind::Decimal || kind_of(value) == Kind::Float;
}

/// A sum or a difference of cells may be a time or a duration.
bool may_have_part(const ExprPtr& time, TimePart part) {
  const bool is_sum = time->op == Op::Add || time->op == Op::Subtract;
  return has_part(kind_of(time), part) || (is_sum && kind_of(time) == Kind::Any);
}

/// Whether a ValueSet can stand for a comparison of `subject` with an item, now that the two have met.
bool fits_in_set(const ExprPtr& subject, const std::vector<ExprPtr>& met) {
  const ExprPtr& item = met[1];
  if (met[0] != subject || !is_literal(item) || !item->value.present()) return false;
  return kind_of(subject) != Kind::Any || is_text(kind_of(item));
}

}  // namespace

std::vector<ExprPtr> Binder::require_each(std::vector<ExprPtr> args, Kind first, Kind rest) {
  for (size_t i = 0; i < args.size(); ++i) args[i] = require(args[i], i == 0 ? first : rest);
  return args;
}

ExprPtr Binder::make_like_first(const Expr& shape, std::vector<ExprPtr> args) {
  const Kind kind = kind_of(args[0]);
  return make(shape, std::move(args), {kind});
}

ExprPtr Binder::bind_in(const std::vector<ExprPtr>& args) {
  // Nothing is in an empty list, but a missing value stays missing.
  if (args.size() == 1) return make(Op::NotEqual, {args[0], args[0]}, Kind::Boolean);
  std::vector<std::vector<ExprPtr>> pairs;
  for (const ExprPtr& item : std::span(args).subspan(1)) pairs.push_back(meet(args[0], item, false));
  const ExprPtr subject = pairs[0][0];
  if (std::ranges::all_of(pairs, [&](const std::vector<ExprPtr>& pair) { return fits_in_set(subject, pair); })) {
    std::vector<ExprPtr> subject_and_items = {subject};
    for (const std::vector<ExprPtr>& pair : pairs) subject_and_items.push_back(pair[1]);
    return make(Op::In, std::move(subject_and_items), Kind::Boolean);
  }
  std::vector<ExprPtr> equalities;
  for (std::vector<ExprPtr>& pair : pairs) equalities.push_back(make(Op::Equal, std::move(pair), Kind::Boolean));
  return make(Op::Or, std::move(equalities), Kind::Boolean);
}

ExprPtr Binder::bind_sum(const Expr& expr, ExprPtr left, ExprPtr right) {
  const auto operand = [this](const ExprPtr& side, const ExprPtr& other) {
    // With a fraction on the other side it cannot be a date, and reading it whole is quicker than row by row.
    return for_typed_use(may_have_fraction(other) ? require(side, kAnyNumber) : side);
  };
  left = operand(left, right);
  right = operand(right, left);
  return make(expr, {left, right}, {sum_kind(expr.op, left, right)});
}

ExprPtr Binder::bind_product(const Expr& expr, std::vector<ExprPtr> args) {
  args = require_each(std::move(args), kAnyNumber, kAnyNumber);
  const Kind kind = expr.op == Op::Divide ? Kind::Float : arithmetic_kind(kind_of(args[0]), kind_of(args[1]));
  return make(expr, std::move(args), {kind});
}

ExprPtr Binder::bind_choice(const Expr& expr, std::vector<ExprPtr> args) {
  ExprPtr last_typed_result;
  for (size_t i = 0; i < args.size(); ++i) {
    if (is_condition_of(expr, i)) {
      args[i] = require(args[i], Kind::Boolean);
    } else if (!is_open(kind_of(args[i]))) {
      last_typed_result = args[i];
    }
  }
  Kind kind = Kind::Missing;
  for (size_t i = 0; i < args.size(); ++i) {
    if (is_condition_of(expr, i) || kind_of(args[i]) == Kind::Missing) continue;
    if (last_typed_result) args[i] = meet(args[i], last_typed_result, false)[0];
    kind = common_kind(kind, kind_of(args[i]));
  }
  for (const ExprPtr& arg : args) {
    if (kind_of(arg) == Kind::Nested && kind != Kind::Nested) fail_not_single(arg);
  }
  return make(expr.op, std::move(args), kind);
}

ExprPtr Binder::bind_operator(const Expr& expr, const std::vector<ExprPtr>& args) {
  refuse_lists_and_objects(expr, args);
  // A source with nulls of its own has one reading.
  if (joins_readings(expr) && are_all_one_node(args)) return args[0];
  const ExprPtr& first = args[0];
  switch (expr.op) {
    case Op::Not:
    case Op::And:
    case Op::Or:
      return make(expr, require_each(args, Kind::Boolean, Kind::Boolean), {Kind::Boolean});
    case Op::IsEmpty:
      return is_open(kind_of(first)) ? make(expr, args, {Kind::Boolean}) : constant(Value::boolean(false));
    case Op::IsMissing:
    case Op::IsBlank:
    case Op::IsReadable:
    case Op::IsDistinct:
    case Op::EachElement:
      return make(expr, args, {Kind::Boolean});
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      return make(expr, meet(first, args[1], is_ordering(expr.op)), {Kind::Boolean});
    case Op::In:
      return bind_in(args);
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
      return make(expr, {require(first, Kind::Text)}, {Kind::Boolean});
    case Op::Add:
    case Op::Subtract:
      return bind_sum(expr, first, args[1]);
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
      return bind_product(expr, args);
    case Op::Negate:
    case Op::Abs:
      return make_like_first(expr, {kind_of(first) == Kind::Duration ? first : require(first, kAnyNumber)});
    case Op::Round:
      return make_like_first(expr, require_each(args, kAnyNumber, Kind::Integer));
    case Op::Concat:
    case Op::Replace:
    case Op::Lower:
    case Op::Upper:
      return make(expr, require_each(args, Kind::Text, Kind::Text), {Kind::Text});
    case Op::Trim:
      return make_like_first(expr, {require(first, Kind::Text)});
    case Op::Length:
      return make(expr, {kind_of(first) == Kind::Any ? first : require(first, Kind::Text)}, {Kind::Integer});
    case Op::Greatest:
    case Op::Least: {
      // They are ordered as a comparison orders them, which becomes a third argument.
      std::vector<ExprPtr> sides = meet(first, args[1], true);
      sides.push_back(make(expr.op == Op::Greatest ? Op::GreaterEqual : Op::LessEqual, sides, Kind::Boolean));
      return bind_choice(expr, std::move(sides));
    }
    case Op::Extract: {
      const TimePart part = time_part_of(expr);
      const bool has_fraction = part == TimePart::Second || part == TimePart::Epoch;
      return make(expr, {may_have_part(first, part) ? first : require_moment(first)},
                  {has_fraction ? Kind::Decimal : Kind::Integer});
    }
    case Op::DateTrunc:
      return make(expr, {require_moment(first)}, {Kind::Timestamp});
    case Op::Substring:
      return make(expr, require_each(args, Kind::Text, Kind::Integer), {Kind::Text});
    case Op::Year:
    case Op::Month:
    case Op::Day:
      return make(expr, {require_moment(first)}, {Kind::Integer});
    case Op::Case:
    case Op::Coalesce:
      return bind_choice(expr, args);
    case Op::NullIf:
      return make_like_first(expr, meet(first, args[1], false));
    case Op::Cast:
      return bind_cast(first, expr.type.kind);
    case Op::Read:
      return expr.mark == Mark::ReadAsRank ? bind_rank(expr, first) : require(first, expr.type.kind);
    case Op::Column:
    case Op::Element:
    case Op::Literal:
    case Op::Now:
    case Op::CurrentDate:
    case Op::DateOf:
    case Op::Localise:
      // bind() takes those without arguments, and only binding makes the last two.
      break;
  }
  unreachable();
}

}  // namespace sluice
