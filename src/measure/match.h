// The terms on which a Match compares two tables, and what it finds. "Ours" is the table that is measured.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "measure/metric.h"

namespace sluice {

struct MatchTerms {
  /// A column that both tables have, as each spells it.
  struct Pair {
    std::string ours;
    std::string theirs;
    /// Whether that side is read as the other's type, although nothing asked for it.
    bool ours_yields = false;
    bool theirs_yields = false;
  };

  /// As they were typed.
  std::vector<std::string> ignored;
  /// How far apart two numbers may lie. It is exact.
  std::optional<Value> tolerance;

  // Set by the planner.
  /// One for each of Match::keys, and one for each of Match::values.
  std::vector<Pair> keys;
  std::vector<Pair> values;
  /// The columns that one table lacks, but for the ignored.
  std::vector<std::string> only_ours;
  std::vector<std::string> only_theirs;
};

/// In the order in which reports show them.
enum class RowChange : uint8_t { Changed, Added, Removed, RepeatedInOurs, RepeatedInTheirs };
inline constexpr size_t kRowChanges = 5;

struct DifferingRow {
  /// A number to fetch it by, or from a database the row itself.
  using Place = std::variant<std::monostate, RowId, Record>;

  RowChange change = RowChange::Changed;
  Place ours;
  Place theirs;
  /// For a changed row: positions in MatchTerms::values.
  std::vector<size_t> columns;
};

/// A key that either table has more than once pairs no rows, so its rows are in none of the first four counts.
struct Differences {
  explicit Differences(std::shared_ptr<const MatchTerms> of_match);

  std::shared_ptr<const MatchTerms> terms;
  uint64_t added = 0;
  uint64_t removed = 0;
  uint64_t changed = 0;
  uint64_t unchanged = 0;
  uint64_t repeated_keys = 0;
  /// The rows that have one of those keys.
  uint64_t our_repeated_rows = 0;
  uint64_t their_repeated_rows = 0;
  /// Among the added and the removed: rows whose key or filter cannot be read.
  uint64_t unreadable_keys = 0;
  /// For each of MatchTerms::values, the rows in which it differs.
  std::vector<uint64_t> changed_cells;
  /// Among those, the rows whose two cells would be equal if they were read as one type.
  std::vector<uint64_t> respelled_cells;
  /// The first few of each RowChange.
  std::vector<DifferingRow> examples;

  void add_counts(const Differences& more);
  /// Those of both tables, where a pair of rows counts once.
  [[nodiscard]] uint64_t rows_at_fault() const;
  /// Each column that differs in any row, with the number of rows.
  [[nodiscard]] std::vector<std::pair<std::string, uint64_t>> changed_columns() const;
  /// Makes them the metric's own, and gives it its counts. Its failing rows are ours that are not unchanged.
  void move_into(Metric& metric) &&;
};

/// Null unless the metric is of a Match that was taken.
const Differences* differences_in(const Metric& metric);

}  // namespace sluice
