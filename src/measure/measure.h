// What rules ask of the data. Only measures have executors; a rule is a thin layer above.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "expr/expr.h"
#include "measure/statistic.h"

namespace sluice {

struct Grouping;
struct MatchTerms;
struct QueryTerms;
struct SequenceTerms;
class RowSet;

/// What a measure reads of a table besides the one that it measures.
struct OtherTable {
  std::string name;
  /// Each meets one of the measure's own keys.
  std::vector<ExprPtr> keys;
  /// If set, only the rows where it is true are there.
  ExprPtr filter;
  std::vector<ExprPtr> values;
  /// In Plan::tables, set by the planner.
  size_t position = 0;

  /// None is null.
  [[nodiscard]] std::vector<ExprPtr> expressions() const;

  bool operator==(const OtherTable&) const = default;
};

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
  /// How many of the keys, at the front, are those of a group. `nulls` is only about the others.
  size_t group_parts = 0;
  /// If set, these rows have keys that are taken by rows elsewhere, and so lose whatever `keep` says. Only the native
  /// executor can heed it.
  std::shared_ptr<const RowSet> taken;

  bool operator==(const Uniqueness&) const = default;
};

/// A row fails if its `keys` are not among those of another table, or with `must_exist` false, if they are.
struct Lookup {
  std::vector<ExprPtr> keys;
  OtherTable other;
  bool must_exist = true;
  // For keys that must be equal just where they would clash in a Uniqueness. Only the native executor heeds these.
  Nulls nulls = Nulls::SkipAny;
  /// Whether, where both are of JSON, `"1"` differs from 1.
  bool keeps_kinds = false;

  bool operator==(const Lookup&) const = default;
};

/// A statistic of the values that are present.
struct Aggregate {
  const Statistic* statistic = nullptr;
  /// Null to count rows.
  ExprPtr value;
  /// For a quantile: how far through the ordered values it lies, in millionths.
  uint32_t quantile = 0;

  /// For the native executor. A state that keeps its values holds no more than `memory` bytes of them.
  [[nodiscard]] std::unique_ptr<StatisticState> new_state(uint64_t memory) const;

  bool operator==(const Aggregate&) const = default;
};

/// A row fails if it is at odds with its neighbour, in some order of the rows whose `within` are equal.
struct Sequence {
  std::vector<ExprPtr> within;
  /// What the terms order and compare. None is null.
  std::vector<ExprPtr> values;
  std::shared_ptr<const SequenceTerms> terms;

  bool operator==(const Sequence&) const = default;
};

/// Pairs the rows of two tables by their keys, and compares their values.
struct Match {
  std::vector<ExprPtr> keys;
  /// Each meets one of the other table's.
  std::vector<ExprPtr> values;
  OtherTable other;
  std::shared_ptr<const MatchTerms> terms;

  bool operator==(const Match&) const = default;
};

/// Counts the rows that a user's own SQL returns.
struct Query {
  /// Those that it reads.
  std::vector<OtherTable> tables;
  std::shared_ptr<const QueryTerms> terms;

  bool operator==(const Query&) const = default;
};

/// A row fails if the source could not split it into fields.
struct WellFormed {
  bool operator==(const WellFormed&) const = default;
};

struct Measure {
  std::variant<Predicate, Uniqueness, Lookup, Aggregate, Sequence, Match, Query, WellFormed> kind;
  /// The table to measure. Empty for the check's own, which is the only one that the check's filter applies to.
  std::string table_name;
  /// If set, it is also taken in each group, and its metric says which groups fail.
  std::shared_ptr<Grouping> grouping;

  /// The planner gives the check's to a measure of the check's own table, and binds all the expressions.
  ExprPtr filter;
  /// A position in Plan::tables, set by the planner.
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

  /// The tables that it reads besides the one that it measures.
  [[nodiscard]] std::vector<const OtherTable*> others() const;
  /// Of those, and of the one that it measures if it names that.
  [[nodiscard]] std::vector<std::string> table_names() const;
  /// Whether it measures that table, or has it among its others().
  [[nodiscard]] bool reads(size_t some_table) const;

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
