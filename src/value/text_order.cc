#include "value/text_order.h"

#include "value/unread_forms.h"

namespace sluice {
namespace {

/// The number, time or time of day that a text spells; Unreadable if it only has the look of one; else Text.
Value spelled(const Value& text, const Locale& locale) {
  const Value settled = infer_kind(text, locale);
  if (!is_text(settled.kind)) return settled;
  if (const Value time = parse_time_of_day(text.text()); time.present()) return time;
  const std::optional<Fault> fault = apparent_kind(text.text());
  return fault ? Value::unreadable(*fault) : settled;
}

/// Of what spelled() gives.
bool may_be_amount(const Value& value) {
  if (is_text(value.kind)) return is_digits_and_unit_letter(value.text());
  return value.present() ? is_number(value.kind) : value.fault() == Fault::NotANumber;
}

/// The Fault of what should have been of one kind with `value`.
Value unlike(const Value& value) {
  return Value::unreadable(is_number(value.kind) ? Fault::NotANumber : Fault::NotATime);
}

}  // namespace

Value order_texts(const Value& a, const Value& b, const Locale& locale, bool strict) {
  const Value left = spelled(a, locale);
  const Value right = spelled(b, locale);
  const bool both_text = is_text(left.kind) && is_text(right.kind);
  const bool either_text = is_text(left.kind) || is_text(right.kind);
  if (both_text && is_month_name(a.text()) && is_month_name(b.text())) return Value::unreadable(Fault::NotATime);
  if (either_text && may_be_amount(left) && may_be_amount(right)) return Value::unreadable(Fault::NotANumber);
  if (both_text || (either_text && !strict)) return Value::integer(a.text().compare(b.text()));
  if (!left.present()) return left;
  if (!right.present()) return right;
  if (either_text) return unlike(is_text(left.kind) ? right : left);
  const std::optional<int> order = compare(left, right, locale);
  return order ? Value::integer(*order) : unlike(left);
}

bool spells_quantity(const Value& text, const Locale& locale) {
  return !is_text(spelled(text, locale).kind) || is_month_name(text.text());
}

Value rank_spelled_by(const Value& value, const Locale& locale) {
  if (!is_text(value.kind)) return value;
  const Value rank = spelled(value, locale);
  if (is_text(rank.kind) && is_month_name(value.text())) return Value::unreadable(Fault::NotATime);
  // With nothing to compare it with, `2B` is more often a seat or a flat than two billion.
  const bool is_amount = is_digits_and_unit_letter(value.text()) && !value.text().ends_with('B');
  if (is_text(rank.kind) && is_amount) return Value::unreadable(Fault::NotANumber);
  return rank;
}

Value as_rank(const Value& value, const Locale& locale) {
  const Value rank = rank_spelled_by(value, locale);
  return rank.present() ? value : rank;
}

}  // namespace sluice
