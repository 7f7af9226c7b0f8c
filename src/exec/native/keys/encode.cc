#include "exec/native/keys/encode.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/assert.h"
#include "base/short_copy.h"

namespace sluice {
namespace {

/// The bytes of the longest part, not counting its text.
constexpr size_t kMostWithoutText = sizeof kWideTag + sizeof(Kind) + sizeof(bool) + sizeof(int16_t) + sizeof(Int128);

template <typename T>
char* put(char* out, const T& item) {
  std::memcpy(out, &item, sizeof item);
  return out + sizeof item;
}

template <typename... Items>
char* put_all(char* out, const Items&... items) {
  ((out = put(out, items)), ...);
  return out;
}

bool needs_no_tag(std::string_view text) { return text.empty() || static_cast<uint8_t>(text[0]) < kFirstTag; }

char* put_text(char* out, std::string_view text) {
  if (text.size() <= UINT8_MAX) {
    out = put_all(out, kShortTextTag, static_cast<uint8_t>(text.size()));
  } else {
    out = put_all(out, kLongTextTag, text.size());
  }
  return copy_short(out, text);
}

/// Equal numbers are spelled alike: 3, 3.0 and 3.00, and 0.0 and -0.0.
char* put_value(char* out, Value value) {
  if (!value.present()) return put(out, kNoneTag);
  if (has_bytes(value.kind)) return put_text(out, value.text());
  if (value.kind == Kind::Float) {
    const bool equals_an_integer = value.real == std::trunc(value.real) && std::abs(value.real) < 1e38;
    if (!equals_an_integer) return put_all(out, kFloatTag, value.real);
    value = Value::integer(static_cast<Int128>(value.real));
  }
  if (value.kind == Kind::Decimal) value = normalise(value);
  if (value.kind == Kind::Integer && value.exact == static_cast<int64_t>(value.exact))
    return put_all(out, kSmallTag, static_cast<int64_t>(value.exact));
  return put_all(out, kWideTag, value.kind, value.in_months, value.scale, Int128{value.exact});
}

[[gnu::always_inline]] inline char* put_part(char* out, const Vector& part, size_t row) {
  if (part.states != nullptr && part.states[row] != kPresent) return put(out, kNoneTag);
  if (part.layout == Layout::Texts) return put_text(out, part.texts()[row]);
  if (part.layout == Layout::Integers && part.type.kind == Kind::Integer)
    return put_all(out, kSmallTag, part.integers()[row]);
  const Value value = part.at(row);
  // Among values of mixed kinds, the bytes 31 are not the text `1`, nor is the list [1] the text `[1]`.
  if (part.type.kind == Kind::Any && has_bytes(value.kind) && !is_text(value.kind))
    out = put_all(out, kWideTag, value.kind);
  return put_value(out, value);
}

size_t text_bytes(const Vector& part, size_t count) {
  size_t total = 0;
  if (part.layout == Layout::Texts) {
    for (const std::string_view text : std::span(part.texts(), count)) total += text.size();
  } else if (part.layout == Layout::Values) {
    for (const Value& value : std::span(part.values(), count)) total += has_bytes(value.kind) ? value.text().size() : 0;
  }
  return total;
}

/// Whether each row's text can stand as its key, where it lies.
bool are_keys_already(const Vector& only, size_t count) {
  if (only.layout != Layout::Texts) return false;
  if (only.states != nullptr && count_bytes(only.states, count, kPresent) < count) return false;
  // The cells of a text file are known to be UTF-8.
  return only.type.kind == Kind::Cell || std::all_of(only.texts(), only.texts() + count, needs_no_tag);
}

bool are_plain_integers(const Vector& only) {
  return only.layout == Layout::Integers && only.type.kind == Kind::Integer && only.states == nullptr;
}

/// The key of one part. Its text is written bare wherever are_keys_already() would have left it so.
char* put_only_part(char* out, const Vector& only, size_t row) {
  if (only.layout == Layout::Texts || only.layout == Layout::Values) {
    const Value value = only.at(row);
    const bool is_like_text = only.type.kind == Kind::Any ? is_text(value.kind) : has_bytes(value.kind);
    if (is_like_text && needs_no_tag(value.text())) return copy_short(out, value.text());
  }
  return put_part(out, only, row);
}

/// Reads one item from the front of `bytes`, and drops it from them.
template <typename T>
T take(std::string_view& bytes) {
  T item;
  std::memcpy(&item, bytes.data(), sizeof item);
  bytes.remove_prefix(sizeof item);
  return item;
}

Value take_text(std::string_view& bytes, size_t size, const Type& type) {
  const std::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return Value::of(has_bytes(type.kind) ? type.kind : Kind::Text, text);
}

/// What put_part() wrote.
Value take_part(std::string_view& bytes, const Type& type) {
  switch (take<KeyTag>(bytes)) {
    case kNoneTag:
      return {};
    case kSmallTag:
      return Value::integer(take<int64_t>(bytes));
    case kFloatTag:
      return Value::floating(take<double>(bytes), type.single);
    case kShortTextTag:
      return take_text(bytes, take<uint8_t>(bytes), type);
    case kLongTextTag:
      return take_text(bytes, take<size_t>(bytes), type);
    case kWideTag: {
      Value value;
      value.kind = take<Kind>(bytes);
      if (has_bytes(value.kind)) return take_part(bytes, {value.kind});
      value.in_months = take<bool>(bytes);
      value.scale = take<int16_t>(bytes);
      value.exact = take<Int128>(bytes);
      return value;
    }
  }
  unreachable();
}

/// A rank is its text, if it has any, and then its Value.
char* put_rank(char* out, const Value& stored, const Locale& locale) {
  Value rank = infer_kind(stored, locale);
  if (rank.kind == Kind::Date) rank = Value::of(Kind::Timestamp, locale.zone.to_utc(rank.exact));
  if (has_bytes(rank.kind)) out = copy_short(out, rank.text());
  return put(out, rank);
}

Value rank_of(std::string_view ranked) {
  Value rank;
  std::memcpy(&rank, ranked.data() + ranked.size() - sizeof rank, sizeof rank);
  if (has_bytes(rank.kind)) rank.bytes.data = ranked.data() + ranked.size() - sizeof rank - rank.bytes.size;
  return rank;
}

/// Of two ranks whose kinds cannot be compared, the weaker loses.
int weakness_of(Kind kind) {
  switch (kind) {
    case Kind::Boolean:
      return 0;
    case Kind::Integer:
    case Kind::Decimal:
    case Kind::Float:
      return 1;
    case Kind::Date:
    case Kind::Timestamp:
      return 2;
    case Kind::Time:
      return 3;
    case Kind::Duration:
      return 4;
    case Kind::Text:
      return 5;
    case Kind::Cell:
      return 6;
    case Kind::Binary:
      return 7;
    case Kind::Nested:
      return 8;
    case Kind::Missing:
    case Kind::Unreadable:
    case Kind::Any:
      return 9;
  }
  unreachable();
}

}  // namespace

const std::string_view* KeyEncoder::encode(std::span<const Vector* const> parts, size_t count, const Vector* rank,
                                           const Locale& locale) {
  SLUICE_ASSERT(!parts.empty());
  if (parts.size() == 1 && rank == nullptr) {
    const Vector& only = *parts[0];
    if (are_keys_already(only, count)) return only.texts();
    if (are_plain_integers(only)) return encode_integers(only.integers(), count);
  }
  return encode_each_row(parts, count, rank, locale);
}

const std::string_view* KeyEncoder::encode_integers(const int64_t* integers, size_t count) {
  constexpr size_t kSize = sizeof kSmallTag + sizeof(int64_t);
  char* out = bytes_.room(count * kSize);
  std::string_view* keys = keys_.room(count);
  for (size_t row = 0; row < count; ++row) {
    keys[row] = {out, kSize};
    out = put_all(out, kSmallTag, integers[row]);
  }
  return keys;
}

const std::string_view* KeyEncoder::encode_each_row(std::span<const Vector* const> parts, size_t count,
                                                    const Vector* rank, const Locale& locale) {
  size_t room = rank != nullptr ? text_bytes(*rank, count) + count * sizeof(Value) : 0;
  for (const Vector* part : parts) room += text_bytes(*part, count) + count * kMostWithoutText;
  char* out = bytes_.room(room);
  std::string_view* keys = keys_.room(count);
  for (size_t row = 0; row < count; ++row) {
    char* const start = out;
    if (parts.size() == 1) {
      out = put_only_part(out, *parts[0], row);
    } else {
      for (const Vector* part : parts) out = put_part(out, *part, row);
    }
    if (rank != nullptr) out = put_rank(out, rank->at(row), locale);
    keys[row] = {start, out};
  }
  SLUICE_ASSERT(out <= bytes_.data() + room);
  return keys;
}

std::vector<Cell> decode_key(std::string_view key, const std::vector<ExprPtr>& parts) {
  if (needs_no_tag(key)) return {to_cell(take_text(key, key.size(), parts[0]->type))};
  std::vector<Cell> cells;
  for (const ExprPtr& part : parts) {
    Value value = take_part(key, part->type);
    const bool was_a_float = part->type.kind == Kind::Float && value.kind == Kind::Integer;
    if (was_a_float) value = Value::floating(static_cast<double>(value.exact), part->type.single);
    cells.push_back(to_cell(value));
  }
  return cells;
}

std::string_view missing_key() {
  static constexpr char kKey = static_cast<char>(kNoneTag);
  return {&kKey, 1};
}

std::string_view without_rank(std::string_view ranked) {
  const Value rank = rank_of(ranked);
  return ranked.substr(0, ranked.size() - sizeof rank - (has_bytes(rank.kind) ? rank.bytes.size : 0));
}

int compare_ranks(std::string_view a, std::string_view b, Keep keep) {
  static const Locale utc;
  const Value left = rank_of(a);
  const Value right = rank_of(b);
  if (const int gap = weakness_of(left.kind) - weakness_of(right.kind); gap != 0) return gap;
  const int order = compare(left, right, utc).value_or(0);
  return keep == Keep::Last ? -order : order;
}

}  // namespace sluice
