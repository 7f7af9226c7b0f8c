// Makes conversions explicit: to the kind that an operator needs, and between two values that meet.
#include "base/fail.h"
#include "expr/bind.h"
#include "expr/single_values.h"
#include "expr/special_reads.h"
#include "expr/text_origin.h"
#include "expr/typing.h"
#include "value/number.h"
#include "value/text_order.h"

namespace sluice {
namespace {

/// Whether values of the kind that it `has` serve as they are.
bool serves_as(Kind has, Kind wanted) {
  return has == wanted || (wanted == kAnyNumber && is_number(has)) || (wanted == Kind::Text && has == Kind::Cell);
}

/// Whether any value of the kind that it `has` could be read as the one wanted.
bool may_be_read_as(Kind has, Kind wanted) {
  if (is_open(has) || wanted == Kind::Text) return true;
  return family_of(has) == family_of(wanted) || (wanted == Kind::Boolean && is_number(has));
}

}  // namespace

ExprPtr Binder::declare(const ExprPtr& bound, Kind kind) {
  if (kind != Kind::Text) return require(bound, kind);
  // A Cell declared as text stops taking the type of what it meets.
  if (kind_of(bound) != kind) return make(*special_read(Mark::ReadWhole, bound), {bound}, {kind});
  if (is_declared_text(*bound)) return bound;
  Expr declared = *bound;
  declared.mark = Mark::DeclaredText;
  return make(declared, bound->args, bound->type);
}

ExprPtr Binder::bind_rank(const Expr& read, const ExprPtr& arg) {
  const bool may_be_misordered = is_untyped(kind_of(arg)) || kind_of(arg) == Kind::Text;
  const bool is_text_by_request = arg->mark == Mark::ReadWhole;
  return may_be_misordered && !is_text_by_request ? make(read, {arg}, arg->type) : arg;
}

ExprPtr Binder::require(const ExprPtr& bound, Kind kind) {
  const Kind has = kind_of(bound);
  if (serves_as(has, kind)) return bound;
  if (has == Kind::Nested) fail_not_single(bound);
  if (!may_be_read_as(has, kind)) fail("{} cannot be read as {}", describe_value(bound), with_article(kind));
  return make(Op::Read, {kind == Kind::Text ? bound : for_typed_use(bound)}, kind);
}

ExprPtr Binder::require_moment(const ExprPtr& bound) {
  return is_moment(kind_of(bound)) ? bound : require(bound, Kind::Timestamp);
}

ExprPtr Binder::require_key(const ExprPtr& bound, Kind kind) {
  const ExprPtr read = require(bound, kind);
  return read == bound ? bound : make(Op::Read, {bound}, kind);
}

ExprPtr Binder::adapt(const ExprPtr& a, const ExprPtr& b) {
  const Kind other = kind_of(b);
  if (kind_of(a) == Kind::Cell && is_literal(a) && (is_text(other) || other == Kind::Missing)) {
    return constant(Value::of(Kind::Text, a->text));
  }
  if (is_text(other) && kind_of(a) == Kind::Binary) return require(a, Kind::Text);
  if (is_open(other) || has_bytes(other) || kind_of(a) == Kind::Any) return a;
  if (other == Kind::Date && is_literal(a)) {
    Arena unused;
    if (const Value date = read_as(a->literal(), other, *suite_locale_, unused); date.present()) return constant(date);
  }
  const bool stands_for_boolean = other == Kind::Boolean && is_literal(a) && is_number(kind_of(a));
  return is_text(kind_of(a)) || stands_for_boolean ? require(a, family_of(other)) : a;
}

ExprPtr Binder::for_ordering(const ExprPtr& side, const ExprPtr& other) {
  if (!is_untyped(original_kind(*other)) || is_literal(other)) return side;
  // Whether a cell's `NA` is missing depends on the cell that it meets, which is known only of a plain column.
  const bool keeps_words = side->op == Op::Column || kind_of(other) == Kind::Text;
  if (!is_literal(side)) return keeps_words ? side : for_typed_use(side);
  if (!is_text(kind_of(side)) || !spells_quantity(side->literal(), *locale_)) return side;
  // As a Cell, '900' is a number to a cell that is one. The suite spells it with a point, whatever the table does.
  std::string text = side->text;
  const size_t point = text.find('.');
  if (point != std::string::npos && parse_number(text).present()) text.replace(point, 1, locale_->decimal);
  return constant(Value::of(Kind::Cell, text));
}

std::vector<ExprPtr> Binder::meet(ExprPtr a, ExprPtr b, bool ordering) {
  for (ExprPtr* side : {&a, &b}) {
    // Times written in different ways do not sort as text, so `day >= '2024-01-01'` compares times.
    if (ordering && is_literal(*side) && is_moment(infer_kind((*side)->literal(), *suite_locale_).kind)) {
      *side = require(*side, Kind::Timestamp);
    }
  }
  if (kind_of(a) == Kind::Any && kind_of(b) == Kind::Any) {
    // JSON and SQLite keep times as text, and two times compare as times.
    return {make(Op::Read, {a}, Kind::Any), make(Op::Read, {b}, Kind::Any)};
  }
  std::vector<ExprPtr> both = {adapt(a, b), adapt(b, a)};
  const Kind left = kind_of(both[0]);
  const Kind right = kind_of(both[1]);
  if (!is_open(left) && !is_open(right) && family_of(left) != family_of(right))
    fail("cannot compare {} with {}", describe_value(a), describe_value(b));
  if (!ordering) return both;
  return {for_ordering(both[0], both[1]), for_ordering(both[1], both[0])};
}

ExprPtr Binder::bind_cast(const ExprPtr& arg, Kind kind) {
  if (kind == Kind::Date) return make(Op::DateOf, {require_moment(arg)}, kind);
  if (is_number(kind) && kind_of(arg) == Kind::Boolean) {
    return make(Op::Case,
                {arg, constant(Value::integer(1)), make(Op::Not, {arg}, Kind::Boolean), constant(Value::integer(0)),
                 constant({})},
                Kind::Integer);
  }
  if (kind == Kind::Integer && kind_of(arg) != kind) {
    const ExprPtr number = require(arg, kAnyNumber);
    return require(make(Op::Round, {number}, kind_of(number)), kind);
  }
  return declare(arg, kind);
}

}  // namespace sluice
