#include "formats/arrow/arrow_value.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/assert.h"
#include "base/bits.h"
#include "base/fail.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "formats/arrow/json_text.h"
#include "formats/arrow/wide_number.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

using Encoding = ArrowType::Encoding;
using Storage = ArrowType::Storage;

int64_t load_signed(const void* buffer, int width, int64_t position) {
  if (width == 8) return load<int64_t>(buffer, position);
  if (width >= 4) return load<int32_t>(buffer, position);
  if (width == 2) return load<int16_t>(buffer, position);
  return load<int8_t>(buffer, position);
}

uint64_t load_unsigned(const void* buffer, int width, int64_t position) {
  const uint64_t own_bits = UINT64_MAX >> (64 - 8 * width);
  return static_cast<uint64_t>(load_signed(buffer, width, position)) & own_bits;
}

/// A bit of sign, five of exponent and ten of fraction.
double half_to_double(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (bits >> 15) != 0 ? -size : size;
}

Value real_value(int width, const void* buffer, int64_t position) {
  if (width == 8) return Value::floating(load<double>(buffer, position));
  if (width == 4) return Value::floating(load<float>(buffer, position), true);
  return Value::floating(half_to_double(load<uint16_t>(buffer, position)), true);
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
    case Encoding::TimeOrInfinity:
      return time_or_infinity(load<int64_t>(array.buffers[1], position), type.type);
    case Encoding::Plain:
      break;
  }
  unreachable();
}

Value signed_value(const ArrowType& type, const void* buffer, int64_t position, Arena& arena) {
  if (type.width == 32) {
    const std::string_view bytes(static_cast<const char*>(buffer) + position * 32, 32);
    return wide_value(type, WideNumber::from_signed(bytes, type.type.scale), arena);
  }
  if (type.width == 16) {
    const auto item = load<Int128>(buffer, position);
    if (type.type.kind == Kind::Duration) return Value::duration(item);
    return Value::decimal(item, type.type.scale);
  }
  const int64_t item = load_signed(buffer, type.width, position);
  const bool milliseconds = type.type.kind == Kind::Date && type.width == 8;
  return value_of(milliseconds ? static_cast<int64_t>(floor_divide(item, 86'400'000)) : item, type.type);
}

/// A month counts as 30 days here, as it does when databases compare intervals.
Value interval_value(int width, const void* buffer, int64_t position) {
  const auto length = [](Int128 months, Int128 days, int64_t nanos) {
    return Value::duration((months * 30 + days) * kNanosPerDay + nanos);
  };
  const char* item = static_cast<const char*>(buffer) + position * width;
  if (width == 4) return length(load<int32_t>(item), 0, 0);
  // Days and milliseconds.
  if (width == 8) return length(0, load<int32_t>(item), load<int32_t>(item + 4) * int64_t{1'000'000});
  return length(load<int32_t>(item), load<int32_t>(item + 4), load<int64_t>(item + 8));
}

std::string uuid_text(std::string_view bytes) {
  const std::string hex = to_text(Value::of(Kind::Binary, bytes));
  return format("{}-{}-{}-{}-{}", hex.substr(2, 8), hex.substr(10, 4), hex.substr(14, 4), hex.substr(18, 4),
                hex.substr(22));
}

/// Inside a list or a struct, 0.0 and -0.0 are one value.
Cell nested_cell(const Value& value) {
  return to_cell(value.kind == Kind::Float && value.real == 0 ? Value::integer(0) : value);
}

/// The indices in its child array of the items of one list or map.
auto items_of(const ArrowType& type, const ArrowArray& array, int64_t position) {
  const auto range = [](int64_t start, int64_t end) { return std::views::iota(start, std::max(start, end)); };
  if (type.storage == Storage::FixedList) return range(position * type.list_size, (position + 1) * type.list_size);
  const int64_t start = load_signed(array.buffers[1], type.width, position);
  if (type.storage == Storage::ListView)
    return range(start, start + load_signed(array.buffers[2], type.width, position));
  return range(start, load_signed(array.buffers[1], type.width, position + 1));
}

/// Spells a list, a map or a struct, with all that it holds, into one text.
class NestedSpeller {
 public:
  std::string spell(const ArrowType& type, const ArrowArray& array, int64_t position) && {
    container(type, array, position);
    return json_.take();
  }

 private:
  void container(const ArrowType& type, const ArrowArray& array, int64_t position) {
    if (type.storage == Storage::Struct) {
      structure(type, array, position);
    } else if (type.storage == Storage::Map) {
      map(type, array, position);
    } else {
      json_.begin_array();
      for (const int64_t index : items_of(type, array, position)) item(type.children[0], *array.children[0], index);
      json_.end_array();
    }
  }

  void structure(const ArrowType& type, const ArrowArray& array, int64_t position) {
    json_.begin_object();
    for (size_t i = 0; i < type.children.size(); ++i) {
      json_.key(type.children[i].name);
      item(type.children[i], *array.children[i], position);
    }
    json_.end_object();
  }

  /// A map is a list of structs, each of a key and a value.
  void map(const ArrowType& type, const ArrowArray& array, int64_t position) {
    const ArrowType& entry = type.children[0];
    const ArrowArray& entries = *array.children[0];
    json_.begin_object();
    for (const int64_t index : items_of(type, array, position)) {
      json_.key(to_cell(arrow_value(entry.children[0], *entries.children[0], entries.offset + index, scratch_)).text);
      item(entry.children[1], *entries.children[1], entries.offset + index);
    }
    json_.end_object();
  }

  void item(const ArrowType& type, const ArrowArray& array, int64_t index) {
    const int64_t position = array.offset + index;
    const bool is_container = type.storage == Storage::Struct || type.storage == Storage::List;
    if (is_container && !arrow_is_null(array, position)) {
      container(type, array, position);
      return;
    }
    const Value value = arrow_value(type, array, index, scratch_);
    if (value.kind == Kind::Text && is_utf8(value.text())) {
      json_.string(value.text());
    } else if (value.kind == Kind::Integer && value.exact == static_cast<int64_t>(value.exact)) {
      json_.number(static_cast<int64_t>(value.exact));
    } else {
      json_.cell(nested_cell(value));
    }
  }

  JsonWriter json_;
  Arena scratch_;
};

Value union_value(const ArrowType& type, const ArrowArray& array, int64_t position, Arena& arena) {
  const auto type_code = load<int8_t>(array.buffers[0], position);
  const size_t child = std::ranges::find(type.type_codes, type_code) - type.type_codes.begin();
  const ArrowType& child_type = type.children.at(child);
  const int64_t index = type.storage == Storage::DenseUnion ? load<int32_t>(array.buffers[1], position) : position;
  return arrow_value(child_type, *array.children[child], index, arena);
}

Value run_value(const ArrowType& type, const ArrowArray& array, int64_t position, Arena& arena) {
  const ArrowArray& ends = *array.children[0];
  const auto runs = std::views::iota(int64_t{0}, ends.length);
  const auto run = std::ranges::partition_point(runs, [&](int64_t i) {
    return load_signed(ends.buffers[1], type.positions().width, ends.offset + i) <= position;
  });
  return arrow_value(type.values(), *array.children[1], *run, arena);
}

Value dictionary_value(const ArrowType& type, const ArrowArray& array, int64_t index, Arena& arena) {
  const auto entry = static_cast<int64_t>(arrow_value(type.positions(), array, index, arena).exact);
  return arrow_value(type.values(), *array.dictionary, entry, arena);
}

}  // namespace

Value arrow_value(const ArrowType& type, const ArrowArray& array, int64_t index, Arena& arena) {
  const int64_t position = array.offset + index;
  if (type.has_validity() && arrow_is_null(array, position)) return {};
  if (type.encoding != Encoding::Plain) return encoded_value(type, array, position, arena);
  switch (type.storage) {
    case Storage::Null:
      return {};
    case Storage::Bits:
      return Value::boolean(arrow_bit(array.buffers[1], position) != 0);
    case Storage::Signed:
      return signed_value(type, array.buffers[1], position, arena);
    case Storage::Unsigned:
      return Value::integer(load_unsigned(array.buffers[1], type.width, position));
    case Storage::Real:
      return real_value(type.width, array.buffers[1], position);
    case Storage::Offsets:
    case Storage::Views:
    case Storage::Fixed:
      return Value::of(type.type.kind, bytes_at(type, array, position));
    case Storage::Uuid:
      return Value::of(Kind::Text, arena.keep(uuid_text(bytes_at(type, array, position))));
    case Storage::Interval:
      return interval_value(type.width, array.buffers[1], position);
    case Storage::List:
    case Storage::ListView:
    case Storage::FixedList:
    case Storage::Map:
    case Storage::Struct:
      return Value::of(Kind::Nested, arena.keep(NestedSpeller().spell(type, array, position)));
    case Storage::DenseUnion:
    case Storage::SparseUnion:
      return union_value(type, array, position, arena);
    case Storage::RunEnds:
      return run_value(type, array, position, arena);
    case Storage::Dictionary:
      return dictionary_value(type, array, index, arena);
  }
  unreachable();
}

}  // namespace sluice
