// `across: batches`: finds the rows of one batch whose keys the table's other batches have.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "series/batched_table.h"
#include "series/key_index.h"
#include "store/place.h"

namespace sluice {

/// For one scan of one table. The steps come in the order in which they are declared.
class TakenKeys {
 public:
  /// `passed` are the batches that have passed earlier in the run. The references must outlive it.
  TakenKeys(const SeriesRequest& run, const BatchLedger& ledger, BatchedTable& table, FoundBatch own,
            const std::set<std::string>& passed)
      : run_(run), ledger_(ledger), table_(table), own_(std::move(own)), passed_(passed) {}

  /// Gives each such check a measure that fails those rows, or an error if another batch cannot be read.
  void add_to_plan(PlannedSuite& suite, size_t table);
  /// What to lock, so that no other batch joins the others meanwhile. Nothing if no check cares.
  [[nodiscard]] std::optional<Place> place_to_lock() const;
  /// Whether the other batches are still the ones that the keys were held to.
  [[nodiscard]] bool still_hold();
  /// Once the batch has joined them. It never throws Error.
  void index_own_keys() const;
  /// After add_to_plan().
  [[nodiscard]] bool looks_across_batches() const { return others_.has_value(); }

 private:
  struct Others {
    std::vector<FoundBatch> batches;
    /// Those that are read from the source, and not from where they were published.
    std::set<std::string> in_source;
    /// Why they cannot all be read.
    std::string error;
  };
  struct OwnKeys {
    KeyIndex index;
    KeyHashes hashes;
  };

  [[nodiscard]] Others find_others();
  void add_published(const std::vector<history::KnownBatch>& known, Others& others) const;
  void add_passed(const std::vector<history::KnownBatch>& known, Others& others);
  [[nodiscard]] std::filesystem::path folder_of_indexes() const;
  [[nodiscard]] std::string name_of_index(const PlannedTable& table, const PlannedCheck& check) const;
  void remove_unused_indexes(const PlannedTable& table) const;
  [[nodiscard]] TableSpec spec_of_other(const std::string& batch) const;
  std::vector<KeysInBatch> find_taken(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check);

  const SeriesRequest& run_;
  const BatchLedger& ledger_;
  BatchedTable& table_;
  FoundBatch own_;
  const std::set<std::string>& passed_;
  /// Unset if no check cares.
  std::optional<Others> others_;
  std::vector<OwnKeys> own_keys_;
};

}  // namespace sluice
