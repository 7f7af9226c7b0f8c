// One value of any type. Every rule's meaning is defined on these; the vector kernels are shortcuts to the same result.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sluice/result.h"

namespace sluice {

using Int128 = __int128_t;

enum class Kind : uint8_t {
  Missing,     ///< Null or NaN. As a column's kind: nothing but nulls.
  Unreadable,  ///< What could not be read or computed. It fails the row.
  Boolean,
  Integer,
  Decimal,  ///< Exact: digits / 10^scale. As a kind to read: any number.
  Float,
  Date,
  Timestamp,
  Time,  ///< Time of day.
  Duration,
  Text,
  Cell,  ///< Text from a text file or a suite, which takes the type of what it meets.
  Binary,
  Nested,  ///< A list, struct or map, spelled as compact JSON.
  Any,     ///< Only for a column whose values each have their own kind, as in JSON and SQLite.
};

inline bool is_exact(Kind kind) { return kind == Kind::Integer || kind == Kind::Decimal; }
inline bool is_number(Kind kind) { return is_exact(kind) || kind == Kind::Float; }
inline bool is_moment(Kind kind) { return kind == Kind::Date || kind == Kind::Timestamp; }
inline bool is_text(Kind kind) { return kind == Kind::Text || kind == Kind::Cell; }
/// Whether a value of this kind lives in Value::text().
inline bool has_bytes(Kind kind) { return kind >= Kind::Text && kind <= Kind::Nested; }

/// `integer`, `decimal`, `text`, ...
std::string_view to_string(Kind kind);

/// `an integer`, `a number` for Decimal, `text`, ...
std::string with_article(Kind kind);

/// The type of a column.
struct Type {
  Kind kind = Kind::Missing;
  /// Decimal: the digits after the point. Timestamp, Time, Duration: the digits after the second (0, 3, 6 or 9).
  int16_t scale = 0;
  /// Float: the values were 32 bits wide or less, so 0.1 means the nearest such float.
  bool single = false;
  /// Timestamp: a wall-clock time with no offset, to be read in the table's `timezone`.
  bool local = false;
  /// Integer: unsigned and 64 bits wide.
  bool huge = false;

  bool operator==(const Type&) const = default;
};

inline constexpr int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr int64_t kNanosPerDay = 86'400 * kNanosPerSecond;

/// Why a value is Unreadable.
enum class Fault : int16_t {
  NotANumber,
  NotAnInteger,
  NotABoolean,
  NotADate,
  NotATime,
  NotText,
  Mismatch,
  ByZero,
  Overflow,
  Repeated
};

/// Does not own its text. Times of every kind are nanoseconds in `exact`: since 1970 UTC for a Date or Timestamp.
struct Value {
  using Packed [[gnu::aligned(8)]] = Int128;
  struct Bytes {
    const char* data;
    size_t size;
  };

  Kind kind = Kind::Missing;
  bool single = false;  ///< As Type::single.
  int16_t scale = 0;    ///< Decimal: may be negative. Duration: 1 if `exact` counts months. Unreadable: the Fault.
  union {
    Packed exact = 0;
    double real;
    Bytes bytes;
  };

  static Value of(Kind kind, Int128 exact, int scale = 0) {
    Value value;
    value.kind = kind;
    value.scale = static_cast<int16_t>(scale);
    value.exact = exact;
    return value;
  }
  static Value of(Kind kind, std::string_view text) {
    Value value;
    value.kind = kind;
    value.bytes = {text.data(), text.size()};
    return value;
  }
  static Value boolean(bool truth) { return of(Kind::Boolean, Int128{truth ? 1 : 0}); }
  static Value integer(Int128 number) { return of(Kind::Integer, number); }
  /// NaN is missing.
  static Value floating(double number, bool single = false) {
    Value value;
    if (number != number) return value;
    value.kind = Kind::Float;
    value.single = single;
    value.real = number;
    return value;
  }
  static Value unreadable(Fault fault) { return of(Kind::Unreadable, 0, static_cast<int>(fault)); }

  [[nodiscard]] std::string_view text() const { return {bytes.data, bytes.size}; }
  [[nodiscard]] Fault fault() const { return static_cast<Fault>(scale); }
  [[nodiscard]] bool missing() const { return kind == Kind::Missing; }
  /// Neither missing nor unreadable.
  [[nodiscard]] bool present() const { return kind > Kind::Unreadable; }
};

/// How Sluice spells a value: ISO 8601 for times, hexadecimal for binary, nothing for a missing one.
std::string to_text(const Value& value);

/// A value as a report shows it.
Cell to_cell(const Value& value);
std::string to_json(const Cell& cell);

}  // namespace sluice
