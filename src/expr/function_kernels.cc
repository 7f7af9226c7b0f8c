#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/short_copy.h"
#include "base/text.h"
#include "expr/kernels.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// Numbers as integers, of which those with a fraction are unreadable. False if any is too large for this.
bool keep_whole_numbers(Vector numbers, size_t count, VectorStore& out) {
  const bool floats = numbers.layout == Layout::Floats;
  const auto too_large = [](double item) { return std::abs(item) >= 9e18; };
  if (floats ? std::any_of(numbers.floats(), numbers.floats() + count, too_large)
             : numbers.type.scale < 0 || numbers.type.scale > 18)
    return false;
  const auto unit = static_cast<int64_t>(power_of_ten(numbers.type.scale));
  auto* items = out.items<int64_t>(count);
  uint8_t* states = out.copy_states(numbers, count);
  for (size_t i = 0; i < count; ++i) {
    const bool present = states[i] == kPresent;
    const int64_t whole = !present ? 0
                          : floats ? static_cast<int64_t>(numbers.floats()[i])
                                   : numbers.integers()[i] / unit;
    const bool exact =
        floats ? static_cast<double>(whole) == numbers.floats()[i] : whole * unit == numbers.integers()[i];
    states[i] |= present && !exact ? kUnreadable : kPresent;
    items[i] = whole;
  }
  out.vector = {{Kind::Integer}, Layout::Integers, items, states};
  return true;
}

/// Lower or Upper. False unless all the text is ASCII.
bool change_ascii_case(const Vector& arg, Op op, size_t count, VectorStore& out) {
  const std::string_view* texts = arg.texts();
  size_t bytes = 0;
  for (size_t i = 0; i < count; ++i) bytes += texts[i].size();
  char* const room = out.items<char>(count * sizeof(std::string_view) + bytes);
  auto* items = reinterpret_cast<std::string_view*>(room);
  char* const start = room + count * sizeof(std::string_view);
  char* end = start;
  for (size_t i = 0; i < count; ++i) items[i] = {std::exchange(end, copy_short(end, texts[i])), texts[i].size()};
  const char first = op == Op::Lower ? 'A' : 'a';
  uint8_t high_bits = 0;
  for (char& c : std::span(start, bytes)) {
    high_bits |= c;
    c ^= static_cast<uint8_t>(c - first) < 26 ? 'a' - 'A' : 0;
  }
  out.vector = {{Kind::Text}, Layout::Texts, items, arg.states};
  return high_bits < 0x80;
}

/// Texts as 64-bit numbers at one scale. False if any is spelled or sized otherwise.
bool read_plain_numbers(const Vector& arg, Kind kind, char mark, size_t count, VectorStore& out) {
  auto* items = out.items<int64_t>(count);
  uint8_t* scales = out.states(count);
  int widest = 0;
  int narrowest = kMaxDigits;
  for (size_t i = 0; i < count; ++i) {
    int scale = widest;
    items[i] = 0;
    if ((arg.states == nullptr || arg.states[i] == kPresent) &&
        !parse_plain_number(arg.texts()[i], items[i], scale, mark))
      return false;
    scales[i] = scale;
    widest = std::max(widest, scale);
    narrowest = std::min(narrowest, scale);
  }
  for (size_t i = 0; narrowest < widest && i < count; ++i) {
    if (__builtin_mul_overflow(items[i], static_cast<int64_t>(power_of_ten(widest - scales[i])), &items[i]))
      return false;
  }
  out.vector = {
      {widest > 0 ? Kind::Decimal : Kind::Integer, static_cast<int16_t>(widest)}, Layout::Integers, items, arg.states};
  return kind != Kind::Integer || widest == 0 || keep_whole_numbers(out.vector, count, out);
}

/// Texts as 64-bit nanoseconds. False if any is unreadable or centuries away.
bool read_near_moments(const Vector& arg, const Zone& zone, size_t count, VectorStore& out) {
  auto* items = out.items<int64_t>(count);
  for (size_t i = 0; i < count; ++i) {
    items[i] = 0;
    if (arg.states != nullptr && arg.states[i] != kPresent) continue;
    const Value moment = parse_moment(arg.texts()[i], zone);
    const Int128 nanos = moment.kind == Kind::Date ? zone.to_utc(moment.exact) : Int128{moment.exact};
    items[i] = static_cast<int64_t>(nanos);
    if (!moment.present() || items[i] != nanos) return false;
  }
  out.vector = {{Kind::Timestamp, 9}, Layout::Integers, items, arg.states};
  return true;
}

}  // namespace

bool unary_function(const Expr& expr, const Vector& arg, size_t count, VectorStore& out) {
  if (expr.op == Op::Read && expr.type.kind == Kind::Integer && is_number(arg.type.kind) &&
      arg.layout != Layout::Values)
    return keep_whole_numbers(arg, count, out);
  if (arg.layout != Layout::Texts || !is_text(arg.type.kind)) return false;
  if (expr.op == Op::Lower || expr.op == Op::Upper) return change_ascii_case(arg, expr.op, count, out);
  if (expr.op == Op::Length) {
    auto* items = out.items<int64_t>(count);
    std::transform(arg.texts(), arg.texts() + count, items, count_code_points);
    out.vector = {{Kind::Integer}, Layout::Integers, items, arg.states};
    return true;
  }
  if (expr.op != Op::Read || expr.mark == Mark::ReadAsRank) return false;
  const Locale& locale = *expr.locale;
  if (is_exact(expr.type.kind)) {
    const bool usual_marks = (locale.decimal == "." || locale.decimal == ",") && locale.thousands != "-";
    return usual_marks && read_plain_numbers(arg, expr.type.kind, locale.decimal[0], count, out);
  }
  if (expr.type.kind == Kind::Timestamp)
    return locale.date_format.empty() && read_near_moments(arg, locale.zone, count, out);
  out.vector = {{Kind::Text}, Layout::Texts, arg.data, arg.states};
  return expr.type.kind == Kind::Text;
}

}  // namespace sluice
