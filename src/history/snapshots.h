// What monitors have seen. A batch has one place in a series, however often it is scanned.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/table_scan.h"
#include "judge/baselines.h"

namespace sluice::history {

/// Where a scan stands in its series.
struct SeriesPlace {
  /// Empty for a full scan.
  std::string batch;
  /// As monitor::Occasion::time.
  std::optional<int64_t> wall_time;
  /// Of a full scan. One that has no number yet comes after all others of its time.
  std::optional<int64_t> scan;
};

/// Of the figure with this Snapshot::subject. It leaves out the batches that are skipped.
WatchedPast watched_before(const Database& database, int64_t lineage, const std::string& subject,
                           const SeriesPlace& place);

/// Replaces what the table's batch, or the scan of this number, has had. Its anomalies must have their numbers.
void store_snapshots(const Database& database, int64_t lineage, int64_t scan, const TableScan& table);

/// Monitors then go on from there.
void accept_snapshots(const Database& database, int64_t lineage, int64_t scan);

/// Deletes those that hold, or are made of, a value that is now masked.
void hide_in_snapshots(const Database& database, int64_t lineage, const MaskedFields& masks);

struct ChartedSnapshot {
  int64_t scan = 0;
  std::string batch;
  std::optional<int64_t> wall_time;
  Snapshot snapshot;
};

/// For each figure of a check's last scan, its `most` last snapshots, oldest first. `masks` hide whole figures.
std::vector<std::vector<ChartedSnapshot>> snapshots_of_check(const Database& database, int64_t lineage,
                                                             const std::string& check_id, int64_t most,
                                                             const MaskedFields& masks);

}  // namespace sluice::history
