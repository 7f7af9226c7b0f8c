#include "expr/apply.h"

#include <algorithm>

#include "base/text.h"
#include "expr/cell_rules.h"
#include "expr/pattern.h"
#include "expr/text_origin.h"
#include "expr/value_set.h"
#include "value/convert.h"
#include "value/number.h"
#include "value/text_order.h"

namespace sluice {
namespace {

const Value kMismatch = Value::unreadable(Fault::Mismatch);

/// One decisive argument settles AND or OR, so a guard such as `b = 0 OR a / b > 1` works.
Value connect(bool decisive, std::span<const Value> args) {
  Value result = Value::boolean(!decisive);
  for (const Value& arg : args) {
    if (arg.present() && (arg.exact != 0) == decisive) return arg;
    if (!arg.present() && result.kind != Kind::Unreadable) result = arg;
  }
  return result;
}

Value choose(std::span<const Value> args) {
  for (size_t i = 0; i + 1 < args.size(); i += 2) {
    if (args[i].kind == Kind::Unreadable) return args[i];
    if (args[i].present() && args[i].exact != 0) return args[i + 1];
  }
  return args.back();
}

Value incomparable(const Value& a, const Value& b, const Locale& locale) {
  if (!is_text(a.kind) && !is_text(b.kind)) return kMismatch;
  const Value typed = !is_text(a.kind)   ? a
                      : !is_text(b.kind) ? b
                                         : infer_kind(is_text(infer_kind(a, locale).kind) ? b : a, locale);
  return Value::unreadable(fault_of(is_number(typed.kind) ? Kind::Decimal : typed.kind));
}

Value compare_values(Op op, const Value& a, const Value& b, const Locale& locale) {
  const auto order = compare(a, b, locale, op != Op::Equal && op != Op::NotEqual);
  return order ? Value::boolean(satisfies(op, *order)) : incomparable(a, b, locale);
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

Value apply_comparison(const Expr& expr, const Value& a, const Value& b) {
  const bool ordering = expr.op != Op::Equal && expr.op != Op::NotEqual;
  if (lacks_quantity(expr, a, b, ordering)) return {};
  if (ordering) {
    const std::optional<Value> untyped = order_untyped(expr, a, b);
    return untyped ? *untyped : compare_values(expr.op, a, b, *expr.locale);
  }
  const Value result = compare_values(expr.op, a, b, *expr.locale);
  // In a column of mixed kinds, the number 1 is simply not 'abc'.
  const bool names_text = std::ranges::any_of(expr.args, [](const ExprPtr& arg) { return is_text(arg->value.kind); });
  return !result.present() && names_text ? Value::boolean(expr.op == Op::NotEqual) : result;
}

/// A Duration of `amount` in the unit of `model`.
Value duration_like(const Value& model, Int128 amount) {
  return model.in_months ? Value::months(amount) : Value::duration(amount);
}

Value negate(const Value& value) {
  if (value.kind == Kind::Duration) return duration_like(value, -value.exact);
  return is_number(value.kind) ? negate_number(value) : Value::unreadable(Fault::NotANumber);
}

Value add(const Value& a, const Value& b, const Zone& zone) {
  if (is_number(a.kind) && is_number(b.kind)) return add_numbers(a, b);
  if (is_moment(b.kind) && !is_moment(a.kind)) return add(b, a, zone);
  if (a.kind == Kind::Date && is_exact(b.kind)) {
    const Value days = normalise(b);
    const bool usable = days.kind == Kind::Integer && std::abs(to_double(days)) < 1e9;
    return usable ? Value::of(Kind::Date, a.exact + days.exact * kNanosPerDay) : Value::unreadable(Fault::NotAnInteger);
  }
  if (is_moment(a.kind) && b.kind == Kind::Duration) {
    if (!b.in_months) return Value::of(Kind::Timestamp, instant_of(a, zone) + b.exact);
    return Value::of(Kind::Timestamp, zone.to_utc(add_months(wall_clock_of(a, zone), static_cast<int64_t>(b.exact))));
  }
  if (a.kind == Kind::Duration && b.kind == a.kind && a.in_months == b.in_months)
    return duration_like(a, a.exact + b.exact);
  if (!is_text(a.kind) && !is_text(b.kind)) return kMismatch;
  const Kind other = is_text(a.kind) ? b.kind : a.kind;
  return Value::unreadable(other == Kind::Duration || is_moment(other) ? Fault::NotATime : Fault::NotANumber);
}

Value subtract(const Value& a, const Value& b, const Zone& zone) {
  if (a.kind == Kind::Date && b.kind == Kind::Date) return Value::integer((a.exact - b.exact) / kNanosPerDay);
  if (is_moment(a.kind) && is_moment(b.kind))
    return Value::of(Kind::Duration, instant_of(a, zone) - instant_of(b, zone));
  if (is_moment(b.kind)) return Value::unreadable(Fault::NotATime);
  const Value negated = is_text(b.kind) ? b : negate(b);
  return negated.present() ? add(a, negated, zone) : negated;
}

int64_t small_integer(const Value& value) {
  return static_cast<int64_t>(std::clamp<Int128>(Int128{value.exact}, -1'000'000'000, 1'000'000'000));
}

/// Positions count code points from 1, or back from the end if negative.
Value substring(std::span<const Value> args) {
  std::string_view text = args[0].text();
  int64_t start = small_integer(args[1]);
  if (start < 0) start += static_cast<int64_t>(count_code_points(text)) + 1;
  const int64_t end = args.size() > 2 ? start + small_integer(args[2]) : INT64_MAX;
  start = std::max<int64_t>(start, 1);
  text.remove_prefix(first_code_points(text, start - 1).size());
  return Value::of(Kind::Text, first_code_points(text, std::max(end, start) - start));
}

Value date_part(Op op, Int128 wall) {
  if (op == Op::DateOf) return Value::of(Kind::Date, floor_divide(wall, kNanosPerDay) * kNanosPerDay);
  const CivilDate date = civil_date(wall);
  return Value::integer(op == Op::Year ? date.year : op == Op::Month ? date.month : date.day);
}

/// For the operators whose arguments are all present.
Value apply_to_present(const Expr& expr, std::span<const Value> args, Arena& arena) {
  const Locale& locale = *expr.locale;
  const Value& a = args[0];
  const Value& b = args.back();
  const auto text = [&](const std::string& made) { return Value::of(Kind::Text, arena.keep(made)); };
  if (is_comparison(expr.op)) return apply_comparison(expr, a, b);
  if (is_pattern(expr.op)) return Value::boolean(expr.pattern->matches(a.text()));
  switch (expr.op) {
    case Op::Not:
      return Value::boolean(a.exact == 0);
    case Op::IsBlank:
      if (a.kind == Kind::Nested) return Value::boolean(a.text() == "[]" || a.text() == "{}");
      return Value::boolean(is_text(a.kind) && trim_unicode(a.text()).empty());
    case Op::In:
      return Value::boolean(expr.set->contains(a));
    case Op::Add:
      return add(infer_kind(a, locale), infer_kind(b, locale), locale.zone);
    case Op::Subtract:
      return subtract(infer_kind(a, locale), infer_kind(b, locale), locale.zone);
    case Op::Multiply:
      return multiply_numbers(a, b);
    case Op::Divide:
      return divide_numbers(a, b);
    case Op::Modulo:
      return remainder_of(a, b);
    case Op::Negate:
      return negate(a);
    case Op::Abs:
      return (a.kind == Kind::Float ? a.real < 0 : a.exact < 0) ? negate(a) : a;
    case Op::Round:
      return round_number(a, args.size() > 1 ? static_cast<int>(std::clamp<int64_t>(small_integer(b), -400, 400)) : 0);
    case Op::Concat:
      return text(std::string(a.text()).append(b.text()));
    case Op::Lower:
      return text(lower(a.text()));
    case Op::Upper:
      return text(upper(a.text()));
    case Op::Trim: {
      const size_t start = std::min(a.text().find_first_not_of(' '), a.text().size());
      return Value::of(a.kind, a.text().substr(start, a.text().find_last_not_of(' ') + 1 - start));
    }
    case Op::Length: {
      const Value spelled = read_as(a, Kind::Text, locale, arena);
      return spelled.present() ? Value::integer(count_code_points(spelled.text())) : spelled;
    }
    case Op::Substring:
      return substring(args);
    case Op::Year:
    case Op::Month:
    case Op::Day:
    case Op::DateOf:
      return date_part(expr.op, wall_clock_of(a, locale.zone));
    case Op::Localise:
      return Value::of(Kind::Timestamp, locale.zone.to_utc(a.exact));
    default:
      return expr.mark == Mark::ReadAsRank ? as_rank(a, locale) : read_as(a, expr.type.kind, locale, arena);
  }
}

}  // namespace

bool satisfies(Op comparison, int order) {
  if (order == 0) return comparison == Op::Equal || comparison == Op::LessEqual || comparison == Op::GreaterEqual;
  if (order < 0) return comparison == Op::NotEqual || comparison == Op::Less || comparison == Op::LessEqual;
  return comparison == Op::NotEqual || comparison == Op::Greater || comparison == Op::GreaterEqual;
}

Value apply(const Expr& expr, std::span<const Value> args, Arena& arena) {
  switch (expr.op) {
    case Op::Literal:
      return expr.literal();
    case Op::And:
    case Op::Or:
      return connect(expr.op == Op::Or, args);
    case Op::IsMissing:
      return args[0].kind == Kind::Unreadable ? args[0] : Value::boolean(args[0].missing());
    case Op::IsEmpty:
      return Value::boolean(is_text(args[0].kind) && args[0].text().empty());
    case Op::IsReadable:
      return args[0].missing() ? args[0] : Value::boolean(args[0].present());
    case Op::Case:
      return choose(args);
    case Op::Coalesce:
      return *std::find_if_not(args.begin(), args.end() - 1, std::mem_fn(&Value::missing));
    case Op::NullIf:
      if (!args[0].present() || args[1].missing()) return args[0];
      return choose({{compare_values(Op::Equal, args[0], args[1], *expr.locale), Value{}, args[0]}});
    default:
      break;
  }
  bool missing = false;
  for (const Value& arg : args) {
    if (arg.kind == Kind::Unreadable) return arg;
    missing |= arg.missing();
  }
  return missing ? Value{} : apply_to_present(expr, args, arena);
}

Value apply_cell_rules(const Expr& column, const Value& stored) {
  const CellRules* rules = column.cell_rules.get();
  if (rules == nullptr || !is_text(stored.kind)) return stored;
  if (rules->classify(stored.text()) != CellRules::kValue) return {};
  return rules->trims ? Value::of(stored.kind, trim_unicode(stored.text())) : stored;
}

}  // namespace sluice
