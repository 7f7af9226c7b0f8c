#include "expr/op.h"

#include "base/assert.h"

namespace sluice {
namespace {

enum class Group : uint8_t { Equality, Ordering, Pattern, OtherPredicate, Arithmetic, Choice, OtherValue };

Group group_of(Op op) {
  switch (op) {
    case Op::Equal:
    case Op::NotEqual:
      return Group::Equality;
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      return Group::Ordering;
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
      return Group::Pattern;
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::IsMissing:
    case Op::IsEmpty:
    case Op::IsBlank:
    case Op::IsReadable:
    case Op::IsDistinct:
    case Op::EachElement:
    case Op::In:
      return Group::OtherPredicate;
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
      return Group::Arithmetic;
    case Op::Case:
    case Op::Coalesce:
    case Op::Greatest:
    case Op::Least:
      return Group::Choice;
    case Op::Column:
    case Op::Literal:
    case Op::Now:
    case Op::CurrentDate:
    case Op::Negate:
    case Op::Abs:
    case Op::Round:
    case Op::Concat:
    case Op::Lower:
    case Op::Upper:
    case Op::Trim:
    case Op::Length:
    case Op::Replace:
    case Op::Extract:
    case Op::DateTrunc:
    case Op::Element:
    case Op::Substring:
    case Op::Year:
    case Op::Month:
    case Op::Day:
    case Op::NullIf:
    case Op::Cast:
    case Op::Read:
    case Op::DateOf:
    case Op::Localise:
      return Group::OtherValue;
  }
  unreachable();
}

}  // namespace

bool is_predicate(Op op) { return is_comparison(op) || is_pattern(op) || group_of(op) == Group::OtherPredicate; }
bool is_equality(Op op) { return group_of(op) == Group::Equality; }
bool is_ordering(Op op) { return group_of(op) == Group::Ordering; }
bool is_comparison(Op op) { return is_equality(op) || is_ordering(op); }
bool is_pattern(Op op) { return group_of(op) == Group::Pattern; }
bool is_arithmetic(Op op) { return group_of(op) == Group::Arithmetic; }
bool is_choice(Op op) { return group_of(op) == Group::Choice; }

}  // namespace sluice
