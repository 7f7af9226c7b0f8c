// What rules ask of the data, and what executors answer. Only these have executors; a rule is a thin layer above.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "expr/expr.h"
#include "table/row_set.h"
#include "table/source.h"

namespace sluice {

/// Which row of a clash does not fail.
enum class Keep : uint8_t { First, Last, None };
/// Which keys with missing parts are not asserted.
enum class Nulls : uint8_t { Equal, SkipAny, SkipAll };
enum class Statistic : uint8_t { Min, Max, Sum, Mean, Stddev, Count, Commonest };

struct Measure {
  enum class Type : uint8_t {
    Predicate,   ///< A row fails if `value` is false or unreadable, and is not asserted if it is null.
    Uniqueness,  ///< A row fails if it loses a clash on `keys`.
    Lookup,      ///< A row fails if its `keys` are, or are not, among the `other_keys` of `other_table`.
    Aggregate,   ///< A `statistic` of `value`. With no value, the count of rows.
    WellFormed,  ///< A row fails if the source could not split it into fields.
  };

  Type type = Type::Predicate;
  ExprPtr value;
  /// Predicate: the rows where this is true are counted too.
  ExprPtr tally;
  Statistic statistic = Statistic::Count;
  std::vector<ExprPtr> keys;
  Keep keep = Keep::First;
  Nulls nulls = Nulls::Equal;
  ExprPtr order_by;
  /// For a Lookup, the table to look in. For the others, the table to measure if it is not the check's own.
  std::string other_table;
  std::vector<ExprPtr> other_keys;
  bool must_exist = true;

  // Set by the planner, which also binds the expressions.
  ExprPtr filter;
  size_t table = 0;
  size_t lookup_table = 0;

  /// Those over its own table that are not null.
  [[nodiscard]] std::vector<ExprPtr> expressions() const;
  bool operator==(const Measure&) const = default;
};

struct Metric {
  uint64_t asserted = 0;
  uint64_t failed = 0;
  /// Selected by the filter, but not asserted.
  uint64_t missing = 0;
  /// Among the failed.
  uint64_t unreadable = 0;
  uint64_t tally = 0;
  uint64_t duplicate_count = 0;
  uint64_t duplicated_values = 0;

  /// Missing if there were too few values. If it is text, `figure_text` holds it.
  Value figure;
  std::string figure_text;
  /// For Statistic::Commonest: each value with its count, commonest first. Empty if there were very many.
  std::vector<std::pair<std::string, uint64_t>> commonest;

  RowSet failed_rows{0};
  std::optional<RowId> first_unreadable;
  /// Set instead of `failed_rows` by a database, whose rows have no order. Equal rows have equal ids.
  std::vector<Record> examples;
  /// How often each of Sluice's own null words was met, by column and word.
  std::map<std::pair<std::string, std::string>, uint64_t> null_words;
  /// Why it could not be taken.
  std::string error;

  [[nodiscard]] uint64_t distinct() const { return asserted - unreadable - duplicate_count; }
  [[nodiscard]] Value value() const { return has_bytes(figure.kind) ? Value::of(figure.kind, figure_text) : figure; }
};

}  // namespace sluice
