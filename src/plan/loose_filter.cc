#include "plan/loose_filter.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "expr/pattern.h"

namespace sluice {
namespace {

bool is_constant_text(const ExprPtr& expr) { return expr->op == Op::Literal && is_text(expr->value.kind); }

ExprPtr folded(const ExprPtr& text) {
  if (is_constant_text(text)) return untyped(lower(trim_unicode(text->text)));
  return call(Op::Lower, {call(Op::Trim, {text})});
}

/// Whether the first is among the others, but for case and surrounding space.
ExprPtr loosely_among(std::vector<ExprPtr> args) {
  constexpr size_t kMostInOnePattern = 200;
  if (args.size() == 2 && is_constant_text(args[0])) std::swap(args[0], args[1]);
  if (args.size() > kMostInOnePattern || !std::all_of(args.begin() + 1, args.end(), is_constant_text)) {
    std::ranges::transform(args, args.begin(), folded);
    return call(Op::In, std::move(args));
  }
  // `trim` takes only spaces, so it takes a pattern to see past a tab or a no-break space.
  std::vector<std::string> choices;
  for (size_t i = 1; i < args.size(); ++i) choices.push_back(RE2::QuoteMeta(folded(args[i])->text));
  return match(Op::Matches, call(Op::Lower, {args[0]}), format("{0}(?:{1}){0}", kAnyWhiteSpace, join(choices, "|")));
}

/// Makes each test of text in an expression hold also where it would if case and surrounding space were ignored.
class Loosener {
 public:
  explicit Loosener(Binder& binder) : binder_(binder) {}

  /// `expr` itself if there is nothing to loosen in it.
  ExprPtr loosen(const ExprPtr& expr) {
    if (!done_.contains(expr)) done_[expr] = loosen_once(expr);
    return done_[expr];
  }

 private:
  ExprPtr loosen_once(const ExprPtr& expr) {
    const bool tests_text =
        is_comparison(expr->op) || is_pattern(expr->op) || expr->op == Op::In || expr->op == Op::NullIf;
    if (!tests_text || !std::ranges::all_of(expr->args, [this](const ExprPtr& arg) { return may_be_text(arg); }))
      return with_loosened_arguments(expr);
    const std::vector<ExprPtr>& args = expr->args;
    switch (expr->op) {
      case Op::Equal:
      case Op::In:
      case Op::LessEqual:
      case Op::GreaterEqual:
        return any_of({expr, loosely_among(args)});
      case Op::NotEqual:
        return all_of({expr, negation(loosely_among(args))});
      case Op::NullIf:
        return call(Op::Case, {loosely_among(args), literal({}), expr});
      case Op::Like:
      case Op::ILike:
        return any_of({expr, match(Op::Like, folded(args[0]), lower(trim_unicode(expr->text)))});
      case Op::Search:
      case Op::Matches:
        return any_of({expr, match(expr->op, call(Op::Trim, {args[0]}), "(?i)" + expr->text)});
      case Op::Less:
      case Op::Greater:
        return expr;
      default:
        unreachable();
    }
  }

  ExprPtr with_loosened_arguments(const ExprPtr& expr) {
    Expr loose = *expr;
    for (ExprPtr& arg : loose.args) arg = loosen(arg);
    return loose.args == expr->args ? expr : std::make_shared<const Expr>(std::move(loose));
  }

  bool may_be_text(const ExprPtr& operand) {
    const Kind kind = binder_.bind(operand)->type.kind;
    return is_text(kind) || kind == Kind::Any;
  }

  Binder& binder_;
  std::map<ExprPtr, ExprPtr> done_;
};

}  // namespace

ExprPtr loosened(const ExprPtr& filter, Binder& binder) {
  binder.begin_check({filter});
  ExprPtr loose = Loosener(binder).loosen(filter);
  return loose == filter ? nullptr : loose;
}

}  // namespace sluice
