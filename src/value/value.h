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
  Decimal,  ///< Exact: digits / 10^scale.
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

/// Where a kind is asked for or stands for several: any number, whether an Integer, a Decimal or a Float.
inline constexpr Kind kAnyNumber = Kind::Decimal;

/// Neither Missing nor Unreadable.
inline bool is_present(Kind kind) { return kind != Kind::Missing && kind != Kind::Unreadable; }
inline bool is_exact(Kind kind) { return kind == Kind::Integer || kind == Kind::Decimal; }
inline bool is_number(Kind kind) { return is_exact(kind) || kind == Kind::Float; }
inline bool is_moment(Kind kind) { return kind == Kind::Date || kind == Kind::Timestamp; }
inline bool is_text(Kind kind) { return kind == Kind::Text || kind == Kind::Cell; }
/// Whether a column of this kind counts fractions of a second, whose size is given by Type::scale.
inline bool counts_ticks(Kind kind) { return kind == Kind::Timestamp || kind == Kind::Time || kind == Kind::Duration; }

/// Whether a value of this kind lives in Value::text().
inline bool has_bytes(Kind kind) {
  switch (kind) {
    case Kind::Text:
    case Kind::Cell:
    case Kind::Binary:
    case Kind::Nested:
      return true;
    case Kind::Missing:
    case Kind::Unreadable:
    case Kind::Boolean:
    case Kind::Integer:
    case Kind::Decimal:
    case Kind::Float:
    case Kind::Date:
    case Kind::Timestamp:
    case Kind::Time:
    case Kind::Duration:
    case Kind::Any:
      break;
  }
  return false;
}

/// `integer`, `decimal`, `text`, ...
std::string_view to_string(Kind kind);

/// `an integer`, `a number` for kAnyNumber, `text`, ...
std::string with_article(Kind kind);

/// The type of a column.
struct Type {
  Kind kind = Kind::Missing;
  /// The digits after the point: of a Decimal, or of the seconds of a kind that counts_ticks() (0, 3, 6 or 9).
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
enum class Fault : uint8_t {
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
  bool single = false;     ///< As Type::single.
  int16_t scale = 0;       ///< The digits after the point of a Decimal. It may be negative.
  bool in_months = false;  ///< Whether `exact` of a Duration counts months, and not nanoseconds.
  Fault reason = {};       ///< Of an Unreadable.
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
  static Value decimal(Int128 digits, int scale) { return of(Kind::Decimal, digits, scale); }
  static Value duration(Int128 nanos) { return of(Kind::Duration, nanos); }
  /// A Duration whose length depends on where it starts.
  static Value months(Int128 count);
  /// NaN is missing.
  static Value floating(double number, bool single = false) {
    Value value;
    if (number != number) return value;
    value.kind = Kind::Float;
    value.single = single;
    value.real = number;
    return value;
  }
  static Value unreadable(Fault fault) {
    Value value;
    value.kind = Kind::Unreadable;
    value.reason = fault;
    return value;
  }

  [[nodiscard]] std::string_view text() const { return {bytes.data, bytes.size}; }
  [[nodiscard]] Fault fault() const { return reason; }
  [[nodiscard]] bool missing() const { return kind == Kind::Missing; }
  /// Neither missing nor unreadable.
  [[nodiscard]] bool present() const { return is_present(kind); }
  /// Whether it is a Duration that is as long wherever it starts, as one in months is not.
  [[nodiscard]] bool is_fixed_duration() const { return kind == Kind::Duration && !in_months; }
};

/// How Sluice spells a value: ISO 8601 for times, hexadecimal for binary, nothing for a missing one.
std::string to_text(const Value& value);

/// A value as a report shows it.
Cell to_cell(const Value& value);
std::string to_json(const Cell& cell);

}  // namespace sluice
