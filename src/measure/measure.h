// What rules ask of the data. Only measures have executors; a rule is a thin layer above.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "expr/expr.h"
#include "measure/statistic.h"

namespace sluice {

/// A row fails if `holds` is false or unreadable, and is not asserted if it is null.
struct Predicate {
  ExprPtr holds;
  /// If set, the rows where this is true are counted too.
  ExprPtr tally;

  bool operator==(const Predicate&) const = default;
};

/// Which row of a clash does not fail.
enum class Keep : uint8_t { First, Last, None };
/// Which keys with missing parts are not asserted.
enum class Nulls : uint8_t { Equal, SkipAny, SkipAll };

/// A row fails if it loses a clash on `keys`.
struct Uniqueness {
  std::vector<ExprPtr> keys;
  Keep keep = Keep::First;
  Nulls nulls = Nulls::Equal;
  /// If set, it says which row is first, in place of input order.
  ExprPtr order_by;

  bool operator==(const Uniqueness&) const = default;
};

/// A row fails if its `keys` are not among the `other_keys` of another table, or with `must_exist` false, if they are.
struct Lookup {
  std::vector<ExprPtr> keys;
  std::vector<ExprPtr> other_keys;
  bool must_exist = true;
  std::string other_table_name;
  /// Its position in Plan::tables, set by the planner.
  size_t other_table = 0;

  bool operator==(const Lookup&) const = default;
};

/// A statistic of the values that are present.
struct Aggregate {
  const Statistic* statistic = nullptr;
  /// Null to count rows.
  ExprPtr value;

  bool operator==(const Aggregate&) const = default;
};

/// A row fails if the source could not split it into fields.
struct WellFormed {
  bool operator==(const WellFormed&) const = default;
};

struct Measure {
  std::variant<Predicate, Uniqueness, Lookup, Aggregate, WellFormed> kind;
  /// The table to measure. Empty for the check's own, which is the only one that the check's filter applies to.
  std::string table_name;

  // Set by the planner, which also binds the expressions.
  ExprPtr filter;
  /// A position in Plan::tables.
  size_t table = 0;

  /// Null if it is of another kind.
  template <typename OfKind>
  [[nodiscard]] const OfKind* as() const {
    return std::get_if<OfKind>(&kind);
  }
  template <typename OfKind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<OfKind>(kind);
  }

  /// What a Predicate tests or an Aggregate takes in. Null for the other kinds.
  [[nodiscard]] ExprPtr value() const;
  /// Empty unless it is a Uniqueness or a Lookup.
  [[nodiscard]] const std::vector<ExprPtr>& keys() const;
  /// All that it evaluates over its own table, the filter first. None is null.
  [[nodiscard]] std::vector<ExprPtr> expressions() const;
  /// Whether it only counts rows, and looks at no value but for its filter.
  [[nodiscard]] bool counts_rows_only() const;

  /// The table that it measures or looks in, if the suite names one. Else empty.
  [[nodiscard]] const std::string& other_table_name() const;
  /// The table that a Lookup looks in.
  [[nodiscard]] std::optional<size_t> table_looked_in() const;
  /// Whether it measures that table or looks in it.
  [[nodiscard]] bool reads(size_t some_table) const { return table == some_table || table_looked_in() == some_table; }

  bool operator==(const Measure&) const = default;
};

inline Measure aggregate_of(const Statistic& statistic, ExprPtr value = nullptr) {
  return {Aggregate{&statistic, std::move(value)}};
}

/// For std::visit, with one function for each kind of measure, so that a new kind cannot be forgotten.
template <typename... Functions>
struct ByKind : Functions... {
  using Functions::operator()...;
};
template <typename... Functions>
ByKind(Functions...) -> ByKind<Functions...>;

}  // namespace sluice
