#include "expr/apply.h"

#include <algorithm>
#include <string>

#include "base/assert.h"
#include "base/text.h"
#include "expr/cell_rules.h"
#include "expr/comparison.h"
#include "expr/compound_kernels.h"
#include "expr/elements.h"
#include "expr/pattern.h"
#include "expr/time_parts.h"
#include "expr/value_set.h"
#include "value/arithmetic.h"
#include "value/convert.h"
#include "value/inside_list.h"
#include "value/number.h"
#include "value/text_order.h"

namespace sluice {
namespace {

bool is_true(const Value& condition) { return condition.present() && condition.exact != 0; }

/// One decisive argument decides AND or OR, so a guard such as `b = 0 OR a / b > 1` works.
Value connect_values(bool decisive, std::span<const Value> args) {
  Value result = Value::boolean(!decisive);
  for (const Value& arg : args) {
    if (arg.present() && is_true(arg) == decisive) return arg;
    if (!arg.present() && result.kind != Kind::Unreadable) result = arg;
  }
  return result;
}

Value choose(std::span<const Value> args) {
  for (size_t i = 0; i + 1 < args.size(); i += 2) {
    if (args[i].kind == Kind::Unreadable) return args[i];
    if (is_true(args[i])) return args[i + 1];
  }
  return args.back();
}

Value coalesce(std::span<const Value> args) {
  for (const Value& arg : args) {
    if (!arg.missing()) return arg;
  }
  return {};
}

Value null_if(const Value& value, const Value& unwanted, const Locale& locale) {
  if (!value.present() || unwanted.missing()) return value;
  const Value equal = are_equal(value, unwanted, locale);
  if (equal.kind == Kind::Unreadable) return equal;
  return is_true(equal) ? Value{} : value;
}

bool is_blank(const Value& value) {
  if (value.kind == Kind::Nested) return value.text() == "[]" || value.text() == "{}";
  return is_text(value.kind) && trim_unicode(value.text()).empty();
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

Value rounded(std::span<const Value> args) {
  constexpr int64_t kMostPlaces = 400;
  const int64_t places = args.size() > 1 ? small_integer(args[1]) : 0;
  return round_number(args[0], static_cast<int>(std::clamp(places, -kMostPlaces, kMostPlaces)));
}

/// SQL's `trim` takes only spaces.
Value without_spaces_around(const Value& value) {
  std::string_view text = value.text();
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return Value::of(value.kind, text);
}

Value length_of(const Value& value, const Locale& locale, Arena& arena) {
  const Value spelled = read_as(value, Kind::Text, locale, arena);
  return spelled.present() ? Value::integer(count_code_points(spelled.text())) : spelled;
}

Value kept_text(const std::string& text, Arena& arena) { return Value::of(Kind::Text, arena.keep(text)); }

/// The empty text is found nowhere.
Value replaced(std::span<const Value> args, Arena& arena) {
  const std::string_view part = args[1].text();
  if (part.empty() || args[0].text().find(part) == std::string_view::npos) return Value::of(Kind::Text, args[0].text());
  std::string text(args[0].text());
  replace_all(text, part, args[2].text());
  return kept_text(text, arena);
}

/// A bound Greatest or Least has two values, and then whether the first wins. A missing value never does.
Value extreme(std::span<const Value> args, const Locale& locale) {
  const Value& first_wins = args[2];
  if (first_wins.kind == Kind::Unreadable) return first_wins;
  if (first_wins.present()) return args[is_true(first_wins) ? 0 : 1];
  if (!args[0].present() || !args[1].present()) return coalesce(args.first(2));
  // The comparison took a word such as `NA` for missing.
  return args[is_text(args[1].kind) && spells_quantity(args[1], locale) ? 1 : 0];
}

/// A Truth as a value. If it is undecidable, that is the first of `causes` that is unreadable.
Value with_truth(uint8_t truth, std::span<const Value> causes) {
  if (truth == kUndecidable) return *std::ranges::find(causes, Kind::Unreadable, &Value::kind);
  return truth == kUnknown ? Value{} : Value::boolean(truth == kTrue);
}

/// An IsDistinct has three arguments: whether its sides differ, and whether each is missing.
Value is_distinct(std::span<const Value> args) {
  return with_truth(distinct_truth(truth_of(args[0]), truth_of(args[1]), truth_of(args[2])), args);
}

Value for_element(const Expr& expr, const Value& element, Arena& arena) {
  if (expr.op == Op::Element) return element;
  std::vector<Value> args;
  for (const ExprPtr& arg : operands(expr)) args.push_back(for_element(*arg, element, arena));
  return apply(expr, args, arena);
}

Value holds_for_each(const Expr& each, const Value& list, Arena& arena) {
  std::vector<Value> results;
  ElementReader(each).read(list, arena, results);
  if (results.size() == 1 && is_inside_list(results[0])) return results[0];
  std::vector<uint8_t> truths;
  for (Value& result : results) {
    result = for_element(*each.args[1], result, arena);
    truths.push_back(truth_of(result));
  }
  return with_truth(truth_of_all(truths), results);
}

/// Whether an operator has its own answer to an argument that is missing or unreadable. Any other gives such an
/// argument as its result.
bool sees_absent_values(Op op) {
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::IsMissing:
    case Op::IsEmpty:
    case Op::IsReadable:
    case Op::Case:
    case Op::Coalesce:
    case Op::NullIf:
    case Op::Greatest:
    case Op::Least:
    case Op::IsDistinct:
      return true;
    case Op::Column:
    case Op::Literal:
    case Op::Now:
    case Op::CurrentDate:
    case Op::Not:
    case Op::IsBlank:
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::In:
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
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
    case Op::EachElement:
    case Op::Element:
    case Op::Substring:
    case Op::Year:
    case Op::Month:
    case Op::Day:
    case Op::Cast:
    case Op::Read:
    case Op::DateOf:
    case Op::Localise:
      return false;
  }
  unreachable();
}

Value apply_operator(const Expr& expr, std::span<const Value> args, Arena& arena) {
  const Locale& locale = *expr.locale;
  switch (expr.op) {
    case Op::Literal:
      return expr.literal();
    case Op::Not:
      return Value::boolean(!is_true(args[0]));
    case Op::And:
      return connect_values(false, args);
    case Op::Or:
      return connect_values(true, args);
    case Op::IsMissing:
      return args[0].kind == Kind::Unreadable ? args[0] : Value::boolean(args[0].missing());
    case Op::IsEmpty:
      return Value::boolean(is_text(args[0].kind) && args[0].text().empty());
    case Op::IsBlank:
      return Value::boolean(is_blank(args[0]));
    case Op::IsReadable:
      return args[0].missing() ? args[0] : Value::boolean(args[0].present());
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      return apply_comparison(expr, args[0], args[1]);
    case Op::In:
      return Value::boolean(expr.set->contains(args[0]));
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
      return Value::boolean(expr.pattern->matches(args[0].text()));
    case Op::Add:
      return add_values(infer_kind(args[0], locale), infer_kind(args[1], locale), locale.zone);
    case Op::Subtract:
      return subtract_values(infer_kind(args[0], locale), infer_kind(args[1], locale), locale.zone);
    case Op::Multiply:
      return multiply_numbers(args[0], args[1]);
    case Op::Divide:
      return divide_numbers(args[0], args[1]);
    case Op::Modulo:
      return remainder_of(args[0], args[1]);
    case Op::Negate:
      return negate_value(args[0]);
    case Op::Abs:
      return absolute_value(args[0]);
    case Op::Round:
      return rounded(args);
    case Op::Concat:
      return kept_text(std::string(args[0].text()).append(args[1].text()), arena);
    case Op::Lower:
      return kept_text(lower(args[0].text()), arena);
    case Op::Upper:
      return kept_text(upper(args[0].text()), arena);
    case Op::Trim:
      return without_spaces_around(args[0]);
    case Op::Length:
      return length_of(args[0], locale, arena);
    case Op::Replace:
      return replaced(args, arena);
    case Op::Greatest:
    case Op::Least:
      return extreme(args, locale);
    case Op::IsDistinct:
      return is_distinct(args);
    case Op::EachElement:
      return holds_for_each(expr, args[0], arena);
    case Op::DateTrunc:
      return truncate_to(time_part_of(expr), args[0], locale.zone);
    case Op::Substring:
      return substring(args);
    case Op::Extract:
    case Op::Year:
    case Op::Month:
    case Op::Day:
      return extract_part(time_part_of(expr), args[0], locale.zone);
    case Op::DateOf:
      return Value::of(Kind::Date, start_of_day(wall_clock_of(args[0], locale.zone)));
    case Op::Localise:
      return Value::of(Kind::Timestamp, locale.zone.to_utc(args[0].exact));
    case Op::Case:
      return choose(args);
    case Op::Coalesce:
      return coalesce(args);
    case Op::NullIf:
      return null_if(args[0], args[1], locale);
    case Op::Read:
      return expr.mark == Mark::ReadAsRank ? as_rank(args[0], locale) : read_as(args[0], expr.type.kind, locale, arena);
    case Op::Column:
    case Op::Element:
    case Op::Now:
    case Op::CurrentDate:
    case Op::Cast:
      // A column or an element is read, and binding leaves none of the others.
      break;
  }
  unreachable();
}

}  // namespace

Value apply(const Expr& expr, std::span<const Value> args, Arena& arena) {
  SLUICE_ASSERT(args.size() == operands(expr).size() && expr.locale != nullptr);
  if (!sees_absent_values(expr.op)) {
    bool any_missing = false;
    for (const Value& arg : args) {
      if (arg.kind == Kind::Unreadable) return arg;
      any_missing |= arg.missing();
    }
    if (any_missing) return {};
  }
  return apply_operator(expr, args, arena);
}

uint8_t truth_of(const Value& value) {
  if (!value.present()) return truth_of_state(state_of(value));
  return value.exact != 0 ? kTrue : kFalse;
}

Value apply_cell_rules(const Expr& column, const Value& stored) {
  const CellRules* rules = column.cell_rules.get();
  if (rules == nullptr || !is_text(stored.kind)) return stored;
  if (rules->classify(stored.text()) != CellRules::kValue) return {};
  return rules->trims ? Value::of(stored.kind, trim_unicode(stored.text())) : stored;
}

}  // namespace sluice
