// One check on its way into a suite, and the shapes of check that several tools share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/sql_text.h"
#include "suite/check_spec.h"

namespace sluice::importing {

inline constexpr std::string_view kNoRule = "Sluice has no rule for it";

struct Draft {
  explicit Draft(std::string rule) : spec(std::move(rule)) {}
  Draft(std::string rule, const std::string& field) : spec(std::move(rule)) { set("field", field); }

  // Nothing in a value is taken for a variable.
  Draft& set(std::string_view key, const std::string& value);
  Draft& set(std::string_view key, const Texts& values);
  /// `field`, or `fields` for several.
  Draft& on(const Texts& fields);
  /// Narrows the rows that it asserts.
  Draft& where(std::string condition);
  /// Sets `table`, which the suite must then have.
  Draft& against(const std::string& table);
  /// Says how it falls short of the original.
  Draft& inexact(const std::string& how);

  /// With its filter and its name.
  [[nodiscard]] CheckSpec finished() const;

  CheckSpec spec;
  Texts filters;
  std::string name;
  std::string other_table;
  std::string caveat;
};

using Drafts = std::vector<Draft>;

/// One end of a range.
struct Bound {
  [[nodiscard]] bool is_open() const { return text.empty(); }

  std::string text;
  bool strict = false;
  /// Whether the text is SQL, rather than a number or a time.
  bool is_sql = false;
};

enum class End { Lower, Upper };

/// The nearest whole number that the bound lets in.
int64_t whole_bound(const Bound& bound, End end);
/// The condition that the field is inside the bound.
std::string compared(const std::string& field, const Bound& bound, End end);

Draft satisfies(const std::string& condition);
/// `nulls` is as in the `unique` rule.
Draft unique(const Texts& fields, const std::string& nulls);
Draft has_columns(const Texts& fields, bool allow_extra);
Draft in_set(const std::string& field, const Values& values);
Draft not_in_set(const std::string& field, const Values& values);
Draft in_range(const std::string& field, const Bound& low, const Bound& high);
/// A range whose other end is open.
Draft inside(const std::string& field, const Bound& bound, End end);
Draft foreign_key(const Texts& fields, const std::string& table, const Texts& to);
/// Gives `min` and `max` to a rule whose figure is a whole number.
Draft with_count_range(Draft draft, const Bound& low, const Bound& high);
Draft fresh(const std::string& field, const std::string& max_age);
/// `2 hours`, for a unit such as `HOUR`.
std::string age_of(uint64_t count, const std::string& unit);

/// The condition that the pattern is found anywhere in the field.
std::string finds(const std::string& field, const std::string& pattern);

}  // namespace sluice::importing
