// What the history knows of a run's batches. Each scan records itself; this is for what comes before and after.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <filesystem>
#include "gate/table_scans.h"
#include "history/batches.h"
#include "series/series_request.h"

namespace sluice {

/// With no history it knows nothing, and keeps nothing. In a dry run it changes nothing. Failures throw Error.
class BatchLedger {
 public:
  explicit BatchLedger(const SeriesRequest& run);

  [[nodiscard]] bool has_history() const { return database_.has_value(); }
  /// The history's files, which no output may replace.
  [[nodiscard]] std::vector<std::string> files() const;
  /// Beside the history's file, or for one in PostgreSQL, in `.sluice` beside the suite's. Empty if there is neither.
  [[nodiscard]] const std::filesystem::path& cache_folder() const { return cache_folder_; }
  [[nodiscard]] const SuiteIdentity& identity() const { return identity_; }

  /// In their order, as they stand now.
  [[nodiscard]] std::vector<history::KnownBatch> batches_of(const TableSpec& table) const;
  [[nodiscard]] std::optional<history::KnownBatch> find(const TableSpec& table, const std::string& batch) const;
  /// history::OuterKey.
  [[nodiscard]] std::string secret() const;

  void store(const TableSpec& table, const std::string& batch, const history::Publication& publication) const;

  /// As history::reopen_held_for_keys().
  void reopen_held_for_keys(const TableSpec& table) const;

  struct Refresh {
    std::string batch;
    std::string before;
    std::string after;
  };
  /// As history::replace_fingerprint().
  void refresh(const TableSpec& table, const std::vector<Refresh>& fingerprints) const;

 private:
  template <typename Work>
  void writing(const TableSpec& table, Work work) const;

  bool is_dry_run_;
  std::optional<history::Location> location_;
  SuiteIdentity identity_;
  std::filesystem::path cache_folder_;
  std::optional<history::Database> database_;
};

}  // namespace sluice
