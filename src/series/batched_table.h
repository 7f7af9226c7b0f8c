// A table that has `batch`: where each of its batches is, and where it goes.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "series/batch_ledger.h"
#include "series/periods.h"
#include "suite/rules/cadence.h"
#include "suite/table_entries.h"

namespace sluice {

class BatchedTable {
 public:
  /// Reads only the suite. Throws Error if its keys do not suit batches. The arguments must outlive it.
  BatchedTable(const SeriesRequest& run, const BatchLedger& ledger, TableEntry entry);

  /// Its name under `tables`, which is empty for a suite's only table.
  [[nodiscard]] const std::string& entry_name() const { return entry_.name; }
  [[nodiscard]] const Batching& batching() const { return batching_; }
  [[nodiscard]] bool is_by_column() const { return !batching_.column.empty(); }
  /// With no checks, and with the variable as it is written. Its destinations are the suite's.
  [[nodiscard]] const TableSpec& spec() const { return spec_; }
  [[nodiscard]] TableSpec spec_of(const std::string& batch) const;
  /// Its own, the run's, and those that other tables' masks call for.
  [[nodiscard]] const std::vector<std::string>& masked() const { return masked_; }
  /// Those of its `expect_every` checks.
  [[nodiscard]] std::vector<Cadence> cadences() const;
  /// The names of the other tables that its checks look in, directly or through those.
  [[nodiscard]] std::set<std::string> tables_looked_in() const;
  /// Its keys that say how its text is read.
  [[nodiscard]] std::string reading_options() const;

  /// Whether what becomes of a batch in this run is what becomes of the suite's own, rather than of a sample or a copy.
  [[nodiscard]] bool is_followed() const;
  /// Whether there is any telling which batches it has, as there is not for a query or for data that was given.
  [[nodiscard]] bool can_be_listed() const;

  /// In their order. `is_wanted` guesses which are going to be opened, so that a column's pass can keep their rows.
  /// Throws Error if they cannot be listed.
  const std::vector<FoundBatch>& find_batches(const std::function<bool(const std::string&)>& is_wanted);
  /// For a table that is split by a column: whether one of its periods would have this name.
  [[nodiscard]] bool can_name(const std::string& batch) const;
  /// For a table that is split by a column, after find_batches(): makes a batch of a period that has no rows left.
  FoundBatch add_emptied(const std::string& batch) { return periods_->add_emptied(batch); }
  /// These are going to be opened.
  void expect_to_open(const std::set<std::string>& batches);
  /// For a table that is split by a column, after find_batches().
  [[nodiscard]] uint64_t rows_of(const std::string& batch) const { return periods_->rows_of(batch); }
  /// Null if the table's provider opens a batch by its path.
  [[nodiscard]] TableOpener opener_of(const std::string& batch) const;

  /// The batches that are at a destination, which is spec()'s `publish` or `quarantine`.
  [[nodiscard]] std::vector<FoundBatch> batches_at(const std::string& destination) const;

 private:
  /// The run's and the suite's, with that name for the batch.
  [[nodiscard]] Variables variables_for(const std::string& batch) const;
  /// With the tables that it looks in. The checks need a batch to be built, and any will do.
  [[nodiscard]] LoadedSuite load_with_checks() const;
  void split_by_column(const std::function<bool(const std::string&)>& is_wanted);
  void require_batches_to_be_no_secret() const;

  const SeriesRequest& run_;
  const BatchLedger& ledger_;
  TableEntry entry_;
  Batching batching_;
  TableSpec spec_;
  std::vector<std::string> masked_;
  std::optional<std::vector<FoundBatch>> found_;
  std::unique_ptr<Periods> periods_;
};

bool has_batches(const TableEntry& table);

/// Where the rows are that were published at a path of this table's.
TableLocation location_of_output(const std::string& path, const TableSpec& table);

}  // namespace sluice
