#include <algorithm>
#include <cmath>
#include <span>

#include "base/short_copy.h"
#include "base/text.h"
#include "expr/compound_kernels.h"
#include "expr/kernels.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// Turns each present item into an integer with `whole_of`, or makes its row unreadable if `is_same` finds a loss.
template <typename T, typename WholeOf, typename IsSame>
void keep_whole_items(Vector numbers, size_t count, VectorStore& out, WholeOf whole_of, IsSame is_same) {
  const T* stored = static_cast<const T*>(numbers.data);
  auto* items = out.items<int64_t>(count);
  uint8_t* states = out.copy_states(numbers, count);
  for (size_t i = 0; i < count; ++i) {
    const bool present = states[i] == kPresent;
    const int64_t whole = present ? whole_of(stored[i]) : 0;
    states[i] |= present && !is_same(whole, stored[i]) ? kUnreadable : kPresent;
    items[i] = whole;
  }
  out.vector = {{Kind::Integer}, Layout::Integers, items, states};
}

/// Numbers as integers, of which those with a fraction are unreadable. False if any is too large for this. `numbers`
/// may be the vector of `out`.
bool keep_whole_numbers(const Vector& numbers, size_t count, VectorStore& out) {
  if (numbers.layout == Layout::Floats) {
    const auto too_large = [](double item) { return std::abs(item) >= 9e18; };
    if (std::any_of(numbers.floats(), numbers.floats() + count, too_large)) return false;
    keep_whole_items<double>(
        numbers, count, out, [](double item) { return static_cast<int64_t>(item); },
        [](int64_t whole, double item) { return static_cast<double>(whole) == item; });
    return true;
  }
  if (!is_narrow_scale(numbers.type.scale)) return false;
  const auto unit = static_cast<int64_t>(power_of_ten(numbers.type.scale));
  keep_whole_items<int64_t>(
      numbers, count, out, [unit](int64_t item) { return item / unit; },
      [unit](int64_t whole, int64_t item) { return whole * unit == item; });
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
  for (size_t i = 0; i < count; ++i) {
    const std::string_view text = texts[i];
    items[i] = {end, text.size()};
    end = copy_short(end, text);
  }
  const char first = op == Op::Lower ? 'A' : 'a';
  uint8_t high_bits = 0;
  for (char& c : std::span(start, bytes)) {
    high_bits |= c;
    const bool changes = static_cast<uint8_t>(c - first) < 26;
    c ^= changes ? 'a' - 'A' : 0;
  }
  out.vector = {{Kind::Text}, Layout::Texts, items, arg.states};
  return high_bits < 0x80;
}

/// False if any item then overflows.
bool bring_to_scale(int scale, const uint8_t* own_scales, size_t count, int64_t* items) {
  for (size_t i = 0; i < count; ++i) {
    const auto factor = static_cast<int64_t>(power_of_ten(scale - own_scales[i]));
    if (__builtin_mul_overflow(items[i], factor, &items[i])) return false;
  }
  return true;
}

/// Texts as 64-bit numbers at one scale. False if any is spelled or sized otherwise.
bool read_plain_numbers(const Vector& arg, char mark, size_t count, VectorStore& out) {
  auto* items = out.items<int64_t>(count);
  uint8_t* scales = out.states(count);  // Borrowed: the result has the states of `arg`.
  int widest = 0;
  int narrowest = kMaxDigits;
  for (size_t i = 0; i < count; ++i) {
    int scale = widest;
    items[i] = 0;
    const bool present = arg.states == nullptr || arg.states[i] == kPresent;
    if (present && !parse_plain_number(arg.texts()[i], items[i], scale, mark)) return false;
    scales[i] = scale;
    widest = std::max(widest, scale);
    narrowest = std::min(narrowest, scale);
  }
  if (narrowest < widest && !bring_to_scale(widest, scales, count, items)) return false;
  out.vector = {exact_type(widest), Layout::Integers, items, arg.states};
  return true;
}

/// Texts as 64-bit nanoseconds. False if any is unreadable or centuries away.
bool read_near_moments(const Vector& arg, const Zone& zone, size_t count, VectorStore& out) {
  auto* items = out.items<int64_t>(count);
  for (size_t i = 0; i < count; ++i) {
    items[i] = 0;
    if (arg.states != nullptr && arg.states[i] != kPresent) continue;
    const Value moment = parse_moment(arg.texts()[i], zone);
    const Int128 nanos = instant_of(moment, zone);
    items[i] = static_cast<int64_t>(nanos);
    if (!moment.present() || items[i] != nanos) return false;
  }
  out.vector = {{Kind::Timestamp, 9}, Layout::Integers, items, arg.states};
  return true;
}

bool read_numbers(const Vector& arg, Kind kind, const Locale& locale, size_t count, VectorStore& out) {
  const bool usual_marks = (locale.decimal == "." || locale.decimal == ",") && locale.thousands != "-";
  if (!usual_marks || !read_plain_numbers(arg, locale.decimal[0], count, out)) return false;
  const bool must_drop_fractions = kind == Kind::Integer && out.vector.type.scale > 0;
  return must_drop_fractions ? keep_whole_numbers(out.vector, count, out) : true;
}

bool read_texts(const Expr& read, const Vector& arg, size_t count, VectorStore& out) {
  const Kind kind = read.type.kind;
  const Locale& locale = *read.locale;
  if (is_exact(kind)) return read_numbers(arg, kind, locale, count, out);
  if (kind == Kind::Timestamp) return locale.date_format.empty() && read_near_moments(arg, locale.zone, count, out);
  if (kind != Kind::Text) return false;
  out.vector = {{Kind::Text}, Layout::Texts, arg.data, arg.states};
  return true;
}

bool read_vector(const Expr& read, const Vector& arg, size_t count, VectorStore& out) {
  if (read.mark == Mark::ReadAsRank) return false;
  if (holds_texts(arg)) return read_texts(read, arg, count, out);
  const bool holds_numbers = is_number(arg.type.kind) && arg.layout != Layout::Values;
  return read.type.kind == Kind::Integer && holds_numbers && keep_whole_numbers(arg, count, out);
}

void count_lengths(const Vector& arg, size_t count, VectorStore& out) {
  auto* items = out.items<int64_t>(count);
  std::transform(arg.texts(), arg.texts() + count, items, count_code_points);
  out.vector = {{Kind::Integer}, Layout::Integers, items, arg.states};
}

}  // namespace

bool unary_function(const Expr& expr, const Vector& arg, size_t count, VectorStore& out) {
  if (expr.op == Op::Read) return read_vector(expr, arg, count, out);
  if (!holds_texts(arg)) return time_function_kernel(expr, arg, count, out);
  if (expr.op == Op::Lower || expr.op == Op::Upper) return change_ascii_case(arg, expr.op, count, out);
  if (expr.op != Op::Length) return false;
  count_lengths(arg, count, out);
  return true;
}

}  // namespace sluice
