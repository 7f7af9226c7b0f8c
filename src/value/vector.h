// A run of one column's values, in the few layouts that the engine knows. Each source converts to these at its edge.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "value/number.h"
#include "value/value.h"

namespace sluice {

enum class Layout : uint8_t {
  Integers,  ///< int64_t: Boolean, Integer, Date (days), and Decimal, Timestamp, Time or Duration at Type::scale.
  Floats,    ///< double. NaN may be left in: the engine treats it as missing.
  Texts,     ///< std::string_view: Text, Cell, Binary, Nested.
  Values,    ///< Value: anything, such as wide decimals, large unsigned integers and mixed kinds.
};

enum State : uint8_t { kPresent = 0, kMissing = 1, kUnreadable = 2 };

inline State state_of(const Value& value) {
  if (value.present()) return kPresent;
  return value.missing() ? kMissing : kUnreadable;
}

/// For a type that counts_ticks().
inline int64_t nanos_per_tick(const Type& type) { return static_cast<int64_t>(power_of_ten(9 - type.scale)); }

/// The value that an item of the Integers layout stands for.
inline Value value_of(int64_t item, const Type& type) {
  if (type.kind == Kind::Date) return Value::of(Kind::Date, Int128{item} * kNanosPerDay);
  if (counts_ticks(type.kind)) return Value::of(type.kind, Int128{item} * nanos_per_tick(type));
  return Value::of(type.kind, item, type.scale);
}

/// Does not own its memory. A column may change its layout from one batch to the next.
struct Vector {
  Type type;
  Layout layout = Layout::Values;
  /// One item for each row, or for each dictionary entry. A missing row's item is initialised but means nothing; its
  /// text is empty or at least readable.
  const void* data = nullptr;
  /// A State for each row, or null if all are present. A Value may also be missing by its own kind.
  const uint8_t* states = nullptr;

  /// If set, row i holds data[codes[i]]. Every code is below `entries`, a missing row's too.
  const uint32_t* codes = nullptr;
  size_t entries = 0;
  /// From new_dictionary_id(). While it stays the same, so do the entries, and results for them are reused.
  uint64_t dictionary_id = 0;

  [[nodiscard]] const int64_t* integers() const { return static_cast<const int64_t*>(data); }
  [[nodiscard]] const double* floats() const { return static_cast<const double*>(data); }
  [[nodiscard]] const std::string_view* texts() const { return static_cast<const std::string_view*>(data); }
  [[nodiscard]] const Value* values() const { return static_cast<const Value*>(data); }

  [[nodiscard]] Value at(size_t row) const {
    if (states != nullptr && states[row] != kPresent) {
      return states[row] == kMissing ? Value{} : Value::unreadable(Fault::Mismatch);
    }
    const size_t index = codes != nullptr ? codes[row] : row;
    switch (layout) {
      case Layout::Integers:
        return value_of(integers()[index], type);
      case Layout::Floats:
        return Value::floating(floats()[index], type.single);
      case Layout::Texts:
        return Value::of(type.kind, texts()[index]);
      case Layout::Values:
        break;
    }
    return values()[index];
  }
};

/// How many of the bytes are `value`.
size_t count_bytes(const uint8_t* bytes, size_t count, uint8_t value);

bool any_nan(const double* items, size_t count);

/// A number that no other dictionary in this process has. Never 0.
uint64_t new_dictionary_id();

}  // namespace sluice
