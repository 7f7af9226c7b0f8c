#include "exec/native/keys/encode.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/short_copy.h"

namespace sluice {
namespace {

constexpr size_t kMostWithoutText = 20;

template <typename T>
char* put(char* out, const T& item) {
  std::memcpy(out, &item, sizeof item);
  return out + sizeof item;
}

bool needs_no_tag(std::string_view text) { return text.empty() || static_cast<uint8_t>(text[0]) < kFirstTag; }

char* put_text(char* out, std::string_view text) {
  out = text.size() < 256 ? put(put(out, kShortTextTag), static_cast<uint8_t>(text.size()))
                          : put(put(out, kLongTextTag), text.size());
  return copy_short(out, text);
}

/// Equal numbers are spelled alike: 3, 3.0 and 3.00, and 0.0 and -0.0.
char* put_value(char* out, Value value) {
  if (!value.present()) return put(out, kNoneTag);
  if (has_bytes(value.kind)) return put_text(out, value.text());
  if (value.kind == Kind::Float) {
    if (value.real != std::trunc(value.real) || std::abs(value.real) >= 1e38)
      return put(put(out, kFloatTag), value.real);
    value = Value::integer(static_cast<Int128>(value.real));
  }
  if (value.kind == Kind::Decimal) value = normalise(value);
  if (value.kind == Kind::Integer && value.exact == static_cast<int64_t>(value.exact))
    return put(put(out, kSmallTag), static_cast<int64_t>(value.exact));
  return put(put(put(put(out, kWideTag), value.kind), value.scale), Int128{value.exact});
}

char* put_part(char* out, const Vector& part, size_t row) {
  if (part.states != nullptr && part.states[row] != kPresent) return put(out, kNoneTag);
  if (part.layout == Layout::Texts) return put_text(out, part.texts()[row]);
  if (part.layout == Layout::Integers && part.type.kind == Kind::Integer)
    return put(put(out, kSmallTag), part.integers()[row]);
  const Value value = part.at(row);
  // Among values of mixed kinds, the bytes 31 are not the text `1`, nor is the list [1] the text `[1]`.
  if (part.type.kind == Kind::Any && has_bytes(value.kind) && !is_text(value.kind))
    out = put(put(out, kWideTag), value.kind);
  return put_value(out, value);
}

size_t text_bytes(const Vector& part, size_t count) {
  size_t total = 0;
  for (size_t i = 0; part.layout == Layout::Texts && i < count; ++i) total += part.texts()[i].size();
  for (size_t i = 0; part.layout == Layout::Values && i < count; ++i)
    total += has_bytes(part.values()[i].kind) ? part.values()[i].text().size() : 0;
  return total;
}

/// A rank is its text, if it has any, and then its Value.
Value rank_of(std::string_view ranked) {
  Value rank;
  std::memcpy(&rank, ranked.data() + ranked.size() - sizeof rank, sizeof rank);
  if (has_bytes(rank.kind)) rank.bytes.data = ranked.data() + ranked.size() - sizeof rank - rank.bytes.size;
  return rank;
}

}  // namespace

const std::string_view* KeyEncoder::encode(std::span<const Vector* const> parts, size_t count, const Vector* rank,
                                           const Locale& locale) {
  const Vector& first = *parts[0];
  if (parts.size() == 1 && rank == nullptr && first.layout == Layout::Texts &&
      (first.states == nullptr || count_bytes(first.states, count, kPresent) == count) &&
      (first.type.kind == Kind::Cell || std::all_of(first.texts(), first.texts() + count, needs_no_tag))) {
    return first.texts();
  }
  size_t room = rank != nullptr ? text_bytes(*rank, count) + count * sizeof(Value) : 0;
  for (const Vector* part : parts) room += text_bytes(*part, count) + count * kMostWithoutText;
  char* out = bytes_.room(room);
  std::string_view* keys = keys_.room(count);
  if (parts.size() == 1 && rank == nullptr && first.states == nullptr && first.layout == Layout::Integers &&
      first.type.kind == Kind::Integer) {
    for (size_t row = 0; row < count; ++row)
      keys[row] = {std::exchange(out, put(put(out, kSmallTag), first.integers()[row])), 1 + sizeof(int64_t)};
    return keys;
  }
  const bool perhaps_bare = parts.size() == 1 && (first.layout == Layout::Texts || first.layout == Layout::Values);
  for (size_t row = 0; row < count; ++row) {
    char* const start = out;
    if (const Value only = perhaps_bare ? first.at(row) : Value{};
        (first.type.kind == Kind::Any ? is_text(only.kind) : has_bytes(only.kind)) && needs_no_tag(only.text())) {
      out = copy_short(out, only.text());
    } else {
      for (const Vector* part : parts) out = put_part(out, *part, row);
    }
    if (rank != nullptr) {
      const Value settled = settle(rank->at(row), locale);
      if (has_bytes(settled.kind)) out = copy_short(out, settled.text());
      out = put(out,
                settled.kind == Kind::Date ? Value::of(Kind::Timestamp, locale.zone.to_utc(settled.exact)) : settled);
    }
    keys[row] = {start, out};
  }
  return keys;
}

std::string_view missing_key() {
  static constexpr char kKey = static_cast<char>(kNoneTag);
  return {&kKey, 1};
}

std::string_view without_rank(std::string_view ranked) {
  const Value rank = rank_of(ranked);
  return ranked.substr(0, ranked.size() - sizeof rank - (has_bytes(rank.kind) ? rank.bytes.size : 0));
}

int compare_ranks(std::string_view a, std::string_view b, int losing_side) {
  static const Locale utc;
  const Value left = rank_of(a);
  const Value right = rank_of(b);
  const auto weakness = [](Kind kind) {
    return static_cast<int>(kind <= Kind::Unreadable ? Kind::Any : is_number(kind) ? Kind::Integer : kind);
  };
  if (const int gap = weakness(left.kind) - weakness(right.kind); gap != 0) return gap > 0 ? losing_side : -losing_side;
  return compare(left, right, utc).value_or(0);
}

}  // namespace sluice
