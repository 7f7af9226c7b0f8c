// One value of any Arrow type.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/bits.h"
#include "base/fail.h"
#include "base/text.h"
#include "formats/arrow/arrow_type.h"
#include "formats/arrow/json_text.h"
#include "formats/arrow/wide_number.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

using Encoding = ArrowType::Encoding;
using Storage = ArrowType::Storage;

int64_t load_signed(const void* buffer, int width, int64_t position) {
  if (width >= 4) return width == 8 ? load<int64_t>(buffer, position) : load<int32_t>(buffer, position);
  return width == 2 ? load<int16_t>(buffer, position) : load<int8_t>(buffer, position);
}

double half_to_double(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (bits >> 15) != 0 ? -size : size;
}

/// The bytes of an item of any width, for Offsets, Views, Fixed and Uuid.
std::string_view bytes_at(const ArrowType& type, const ArrowArray& array, int64_t position) {
  if (type.storage == Storage::Views) return arrow_view(array, position);
  const auto* items = static_cast<const char*>(array.buffers[1]);
  if (type.storage != Storage::Offsets) return {items + position * type.width, static_cast<size_t>(type.width)};
  const char* bytes = static_cast<const char*>(array.buffers[2]);
  return {bytes + load_signed(items, type.width, position), bytes + load_signed(items, type.width, position + 1)};
}

Value wide_value(const ArrowType& type, const WideNumber& number, Arena& arena) {
  const Value value = number.value();
  const bool keeps_digits = !value.present() && type.type.kind == Kind::Any;
  return keeps_digits ? Value::of(Kind::Cell, arena.keep(number.text())) : value;
}

/// Every infinite time is the instant of DuckDB's infinite date, so that those of all units are equal and last.
Value time_or_infinity(int64_t item, const Type& type) {
  constexpr Int128 kInfinity = Int128{INT32_MAX} * kNanosPerDay;
  if (item == INT64_MAX) return Value::of(Kind::Timestamp, kInfinity);
  if (item == -INT64_MAX) return Value::of(Kind::Timestamp, -kInfinity);
  return value_of(item, type);
}

Value encoded_value(const ArrowType& type, const ArrowArray& array, int64_t position, Arena& arena) {
  switch (type.encoding) {
    case Encoding::ByteBoolean:
      return Value::boolean(load<int8_t>(array.buffers[1], position) != 0);
    case Encoding::Unsigned128:
      return wide_value(type, WideNumber::from_unsigned(bytes_at(type, array, position)), arena);
    case Encoding::BigInteger:
      return wide_value(type, WideNumber::from_duckdb(bytes_at(type, array, position)), arena);
    case Encoding::JsonText:
      return json_value(bytes_at(type, array, position), arena);
    case Encoding::NumberText: {
      const std::string_view digits = bytes_at(type, array, position);
      const Value number = parse_number(digits);
      return number.present() ? number : Value::of(Kind::Cell, digits);
    }
    default:
      return time_or_infinity(load<int64_t>(array.buffers[1], position), type.type);
  }
}

Value signed_value(const ArrowType& type, const void* buffer, int64_t position, Arena& arena) {
  if (type.width == 32) {
    const std::string_view bytes(static_cast<const char*>(buffer) + position * 32, 32);
    return wide_value(type, WideNumber::from_signed(bytes, type.type.scale), arena);
  }
  if (type.width == 16) {
    const auto item = load<Int128>(buffer, position);
    if (type.type.kind == Kind::Duration) return Value::of(Kind::Duration, item);
    return Value::of(Kind::Decimal, item, type.type.scale);
  }
  const int64_t item = load_signed(buffer, type.width, position);
  const bool milliseconds = type.type.kind == Kind::Date && type.width == 8;
  return value_of(milliseconds ? static_cast<int64_t>(floor_divide(item, 86'400'000)) : item, type.type);
}

/// A month counts as 30 days here, as it does when databases compare intervals.
Value interval_value(int width, const void* buffer, int64_t position) {
  const int64_t first = position * (width / 4);
  const Int128 days = Int128{load<int32_t>(buffer, first)} * (width == 8 ? 1 : 30) +
                      (width == 16 ? load<int32_t>(buffer, first + 1) : 0);
  const int64_t nanos = width == 16  ? load<int64_t>(buffer, position * 2 + 1)
                        : width == 8 ? load<int32_t>(buffer, first + 1) * int64_t{1'000'000}
                                     : 0;
  return Value::of(Kind::Duration, days * kNanosPerDay + nanos);
}

std::string uuid_text(std::string_view bytes) {
  const std::string hex = to_text(Value::of(Kind::Binary, bytes));
  return format("{}-{}-{}-{}-{}", hex.substr(2, 8), hex.substr(10, 4), hex.substr(14, 4), hex.substr(18, 4),
                hex.substr(22));
}

std::string spell(const Value& value) {
  return to_json(to_cell(value.kind == Kind::Float && value.real == 0 ? Value::integer(0) : value));
}

std::string nested_json(const ArrowType& type, const ArrowArray& array, int64_t position) {
  Arena scratch;
  std::vector<std::string> parts;
  if (type.storage == Storage::Struct) {
    for (size_t i = 0; i < type.children.size(); ++i) {
      parts.push_back(quote(type.children[i].name) + ":" +
                      spell(arrow_value(type.children[i], *array.children[i], position, scratch)));
    }
    return "{" + join(parts, ",") + "}";
  }
  int64_t start = position * type.width;
  int64_t end = start + type.width;
  if (type.storage != Storage::FixedList) {
    start = load_signed(array.buffers[1], type.width, position);
    end = type.storage == Storage::ListView ? start + load_signed(array.buffers[2], type.width, position)
                                            : load_signed(array.buffers[1], type.width, position + 1);
  }
  const ArrowType& item = type.children[0];
  const ArrowArray& items = *array.children[0];
  for (int64_t i = start; i < end; ++i) {
    const auto member = [&](int which) {
      return arrow_value(item.children[which], *items.children[which], items.offset + i, scratch);
    };
    parts.push_back(type.storage == Storage::Map ? quote(to_cell(member(0)).text) + ":" + spell(member(1))
                                                 : spell(arrow_value(item, items, i, scratch)));
  }
  return type.storage == Storage::Map ? "{" + join(parts, ",") + "}" : "[" + join(parts, ",") + "]";
}

}  // namespace

Value arrow_value(const ArrowType& type, const ArrowArray& array, int64_t index, Arena& arena) {
  const int64_t position = array.offset + index;
  if (type.storage == Storage::Null) return {};
  if (type.storage == Storage::Union) {
    const size_t child = std::ranges::find(type.codes, load<int8_t>(array.buffers[0], position)) - type.codes.begin();
    return arrow_value(type.children.at(child), *array.children[child],
                       type.width > 0 ? load<int32_t>(array.buffers[1], position) : position, arena);
  }
  if (type.storage == Storage::RunEnds) {
    const ArrowArray& ends = *array.children[0];
    const auto runs = std::views::iota(int64_t{0}, ends.length);
    const auto run = std::ranges::partition_point(runs, [&](int64_t i) {
      return load_signed(ends.buffers[1], type.children[0].width, ends.offset + i) <= position;
    });
    return arrow_value(type.children[1], *array.children[1], *run, arena);
  }
  if (arrow_is_null(array, position)) return {};
  if (type.encoding != Encoding::Plain) return encoded_value(type, array, position, arena);
  const void* items = array.n_buffers > 1 ? array.buffers[1] : nullptr;
  switch (type.storage) {
    case Storage::Bits:
      return Value::boolean(((load<uint8_t>(items, position >> 3) >> (position & 7)) & 1) != 0);
    case Storage::Signed:
      return signed_value(type, items, position, arena);
    case Storage::Unsigned:
      return Value::integer(static_cast<uint64_t>(load_signed(items, type.width, position)) &
                            (UINT64_MAX >> (64 - 8 * type.width)));
    case Storage::Real:
      if (type.width == 8) return Value::floating(load<double>(items, position));
      return Value::floating(
          type.width == 4 ? load<float>(items, position) : half_to_double(load<uint16_t>(items, position)), true);
    case Storage::Offsets:
    case Storage::Views:
    case Storage::Fixed:
      return Value::of(type.type.kind, bytes_at(type, array, position));
    case Storage::Uuid:
      return Value::of(Kind::Text, arena.keep(uuid_text(bytes_at(type, array, position))));
    case Storage::Interval:
      return interval_value(type.width, items, position);
    case Storage::Dictionary:
      return arrow_value(type.children[1], *array.dictionary,
                         static_cast<int64_t>(arrow_value(type.children[0], array, index, arena).exact), arena);
    default:
      return Value::of(Kind::Nested, arena.keep(nested_json(type, array, position)));
  }
}

}  // namespace sluice
