#include "value/convert.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "value/number.h"

namespace sluice {
namespace {

/// The size of the thousands separator at the start of `text`, or 0. A space also stands for the no-break spaces.
size_t thousands_at(std::string_view text, const std::string& separator) {
  if (separator.empty()) return 0;
  if (text.starts_with(separator)) return separator.size();
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    if (separator == " " && text.starts_with(space)) return space.size();
  }
  return 0;
}

/// Whether `text`, which follows a thousands separator, starts with a group of digits. The last group has three, so
/// that `1,5` is never fifteen. Groups of two before it are Indian.
bool starts_with_group(std::string_view text, const std::string& separator) {
  const auto digits = static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  return digits == 3 || (digits == 2 && thousands_at(text.substr(2), separator) > 0);
}

Value read_number(std::string_view text, const Locale& locale) {
  if (locale.plain_numbers()) return parse_number(text);
  const Value unreadable = Value::unreadable(Fault::NotANumber);
  std::string plain;
  bool in_fraction = false;
  text = trim(text);
  while (!text.empty()) {
    if (const size_t size = thousands_at(text, locale.thousands)) {
      text.remove_prefix(size);
      const bool follows_whole_digit = !in_fraction && !plain.empty() && is_digit(plain.back());
      if (!follows_whole_digit || !starts_with_group(text, locale.thousands)) return unreadable;
    } else if (text.starts_with(locale.decimal)) {
      in_fraction = true;
      plain += '.';
      text.remove_prefix(locale.decimal.size());
    } else {
      if (text[0] == '.') return unreadable;
      plain += text[0];
      text.remove_prefix(1);
    }
  }
  return parse_number(plain);
}

Value read_moment(std::string_view text, const Locale& locale) {
  if (!locale.date_format.empty()) {
    const Value moment = parse_moment(text, locale.date_format, locale.zone);
    if (moment.present()) return moment;
  }
  return parse_moment(text, locale.zone);
}

Value read_boolean(std::string_view text) {
  const std::string word = lower(trim(text).substr(0, 8));
  if (word == "true" || word == "t" || word == "yes" || word == "y" || word == "1") return Value::boolean(true);
  if (word == "false" || word == "f" || word == "no" || word == "n" || word == "0") return Value::boolean(false);
  return Value::unreadable(Fault::NotABoolean);
}

/// Text as a value that compares with `kind`.
Value read_text(std::string_view text, Kind kind, const Locale& locale) {
  if (is_number(kind)) return read_number(text, locale);
  if (is_moment(kind)) return read_moment(text, locale);
  if (kind == Kind::Boolean) return read_boolean(text);
  if (kind == Kind::Time) return parse_time_of_day(text);
  if (kind == Kind::Duration) return parse_duration(text);
  return Value::of(kind, text);
}

Value to_integer(const Value& number) {
  if (number.kind == Kind::Float) {
    const bool whole = std::abs(number.real) < 1e38 && number.real == std::trunc(number.real);
    return whole ? Value::integer(static_cast<Int128>(number.real)) : Value::unreadable(Fault::NotAnInteger);
  }
  const Value whole = normalise(number);
  return whole.kind == Kind::Integer ? whole : Value::unreadable(Fault::NotAnInteger);
}

Value number_as(const Value& number, Kind kind) {
  if (kind == Kind::Integer) return to_integer(number);
  if (kind == kAnyNumber) return number;
  if (kind == Kind::Float) return Value::floating(to_double(number));
  if (kind == Kind::Boolean) {
    const double truth = to_double(number);
    if (truth == 0 || truth == 1) return Value::boolean(truth == 1);
  }
  return Value::unreadable(fault_of(kind));
}

/// For a `kind` that is not its own.
Value moment_as(const Value& moment, Kind kind, const Zone& zone) {
  if (kind == Kind::Timestamp) return Value::of(kind, instant_of(moment, zone));
  if (kind == Kind::Date) {
    const Int128 wall = wall_clock_of(moment, zone);
    if (wall % kNanosPerDay == 0) return Value::of(kind, wall);
  }
  return Value::unreadable(fault_of(kind));
}

Value moment_if_spelled(const Value& value, const Locale& locale) {
  if (!is_text(value.kind)) return value;
  const Value moment = read_moment(value.text(), locale);
  return moment.present() ? moment : value;
}

Value spelled_as_text(const Value& value, Arena& arena) {
  if (!has_bytes(value.kind)) return Value::of(Kind::Text, arena.keep(to_text(value)));
  if (value.kind == Kind::Binary && !is_utf8(value.text())) return Value::unreadable(Fault::NotText);
  return Value::of(Kind::Text, value.text());
}

std::optional<int> compare_typed(const Value& a, const Value& b, const Locale& locale) {
  if (is_number(a.kind) && is_number(b.kind)) return compare_numbers(a, b);
  if (a.kind != b.kind) {
    if (is_moment(a.kind) && is_moment(b.kind)) return order_of(instant_of(a, locale.zone), instant_of(b, locale.zone));
    return std::nullopt;
  }
  if (!a.present() || a.in_months != b.in_months) return std::nullopt;
  return has_bytes(a.kind) ? a.text().compare(b.text()) : order_of<Int128>(a.exact, b.exact);
}

}  // namespace

Kind family_of(Kind kind) {
  if (is_number(kind)) return kAnyNumber;
  if (is_moment(kind)) return Kind::Timestamp;
  return has_bytes(kind) ? Kind::Text : kind;
}

Fault fault_of(Kind kind) {
  if (kind == Kind::Integer) return Fault::NotAnInteger;
  if (is_number(kind)) return Fault::NotANumber;
  if (kind == Kind::Boolean) return Fault::NotABoolean;
  if (kind == Kind::Date) return Fault::NotADate;
  return has_bytes(kind) ? Fault::NotText : Fault::NotATime;
}

Value read_as(const Value& value, Kind kind, const Locale& locale, Arena& arena) {
  if (!value.present() || value.kind == kind) return value;
  if (kind == Kind::Any) return moment_if_spelled(value, locale);
  if (kind == Kind::Text) return spelled_as_text(value, arena);
  const Value typed = is_text(value.kind) ? read_text(value.text(), kind, locale) : value;
  if (typed.kind == kind) return typed;
  if (is_number(typed.kind)) return number_as(typed, kind);
  if (is_moment(typed.kind)) return moment_as(typed, kind, locale.zone);
  const bool too_long = typed.kind == Kind::Unreadable && typed.fault() == Fault::Overflow;
  return too_long ? typed : Value::unreadable(fault_of(kind));
}

Value infer_kind(const Value& value, const Locale& locale) {
  if (!is_text(value.kind)) return value;
  if (const Value number = read_number(value.text(), locale); number.present()) return number;
  const Value moment = read_moment(value.text(), locale);
  return moment.present() ? moment : Value::of(Kind::Text, value.text());
}

std::optional<int> compare(const Value& a, const Value& b, const Locale& locale, bool ordering) {
  if (a.kind == Kind::Cell && b.kind == Kind::Cell) {
    const std::optional<int> order = compare_typed(infer_kind(a, locale), infer_kind(b, locale), locale);
    constexpr int kDifferent = 1;
    return order || ordering ? order : kDifferent;
  }
  if (is_text(a.kind) && is_text(b.kind)) return a.text().compare(b.text());
  // `active = 1`, where the column's kind is known only row by row.
  if (!ordering && a.kind == Kind::Integer && b.kind == Kind::Boolean) return order_of<Int128>(a.exact, b.exact);
  if (!ordering && a.kind == Kind::Boolean && b.kind == Kind::Integer) return order_of<Int128>(a.exact, b.exact);
  return compare_typed(is_text(a.kind) ? read_text(a.text(), b.kind, locale) : a,
                       is_text(b.kind) ? read_text(b.text(), a.kind, locale) : b, locale);
}

}  // namespace sluice
