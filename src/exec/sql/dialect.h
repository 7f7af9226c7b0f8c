// What differs between the databases that Sluice writes SQL for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// In each template, `$1`, `$2` and `$3` stand for the arguments. An empty one means that the dialect cannot say it
/// exactly.
struct Dialect {
  enum class Regex { Re2, Posix, Java };
  enum class Quoting {
    Standard,  ///< A quote is doubled, and a backslash is plain.
    Postgres,  ///< The same, but a setting decides about a backslash, except in E''.
    Spark,     ///< A backslash escapes, and `${name}` is replaced anywhere in a query.
  };

  std::string_view name;
  char name_quote;
  Quoting quoting;
  Regex regex;
  /// Whether an exact result that does not fit becomes null, rather than an error.
  bool overflows_to_null;
  /// Whether it drops digits after the point to make a decimal fit. See wide_decimals.h.
  bool rounds_decimals;

  std::string_view is_nan;
  std::string_view nan_as_null;
  std::string_view as_text;
  /// In ISO 8601, whatever the session's settings.
  std::string_view date_as_text;
  std::string_view as_double;
  std::string_view as_single;
  /// An integer type that holds any sum or product of two 64-bit ones.
  std::string_view as_wide;
  /// Whether a decimal has no digits after the point. Empty where its type says so.
  std::string_view has_no_fraction;
  /// Text that sorts by code point.
  std::string_view by_code_point;
  std::string_view lower;
  std::string_view upper;
  std::string_view search;
  std::string_view instant_literal;
  std::string_view wall_literal;
  /// From an instant to the wall-clock time in UTC.
  std::string_view as_wall;
  std::string_view date_as_wall;
  /// From a wall-clock time to its microseconds since 1970, exactly.
  std::string_view as_micros;
  /// From one wall-clock time to another: to the zone `$2`, and from it.
  std::string_view utc_to_zone;
  std::string_view zone_to_utc;
  std::string_view days_between;
  std::string_view add_days;
  std::string_view seconds_literal;
  std::string_view months_literal;
  /// From 1 for Monday to 7.
  std::string_view iso_weekday;
  /// These two are exact, with the fraction: the seconds on the clock, and the length of a duration.
  std::string_view clock_seconds;
  std::string_view duration_seconds;
  /// A wall-clock time, cut to the unit `$2`: a week or longer, or else an hour or shorter, of which `$3` seconds have
  /// passed.
  std::string_view start_of_long_unit;
  std::string_view start_of_short_unit;
  /// Of the list `$1`, with `$2` as the name of an element: whether `$3` is true of any, and the list of each `$3`.
  std::string_view any_element;
  std::string_view each_element;
  /// One list of the elements of a list's lists, some of which may be null. `$2` is a free name.
  std::string_view flatten;
  /// An order for rows that have none: by all that they hold. `$1` lists the columns.
  std::string_view by_content;
  /// An aggregate: all the texts, in any order, with a space between each two.
  std::string_view joined;
  /// Whether `$1` equals a value of its type that `as_text` spelled as `$2`.
  std::string_view is_spelled;

  [[nodiscard]] std::string quote_name(std::string_view text) const;
  /// Throws Untranslatable for text that the dialect cannot hold.
  [[nodiscard]] std::string quote_text(std::string_view text) const;
  /// For people: quoted only if it has to be.
  [[nodiscard]] std::string plain_name(std::string_view text) const;
};

/// Thrown where SQL could not give exactly what the native executor gives.
struct Untranslatable {
  std::string what;
};

/// Throws Untranslatable, naming `what`, if the template is empty.
std::string fill_in(std::string_view pattern, const std::vector<std::string>& args, std::string_view what = {});

/// `postgres`, `duckdb` or `spark`. Throws Error for any other.
const Dialect& dialect_named(std::string_view name);

/// An RE2 pattern in the dialect's own syntax, matching the very same texts.
std::string translate_regex(const std::string& pattern, bool whole, Dialect::Regex syntax);

}  // namespace sluice
