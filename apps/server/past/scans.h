// Scans, whoever ran them, with those that the service has yet to finish. Pages and the API both call these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/jobs.h"
#include "server/http/input.h"
#include "server/past/tables.h"
#include "server/scans/queue.h"

namespace sluice::server {

struct ScanSummary {
  struct Table {
    TableKey key;
    TableInScan outcome;
  };

  int64_t id = 0;
  /// Done for a scan that reached a verdict, even one that closed the gate. Failed for a run that failed as a whole.
  history::JobStatus status = history::JobStatus::Done;
  /// Or when it was queued, if it has not started.
  std::string started_at;
  /// Whether the gate opened. Unset unless it is Done or Failed.
  std::optional<bool> success;
  std::vector<Table> tables;
  /// Set for one that the service was asked for.
  std::optional<history::Job> job;
};

struct ScanList {
  /// Newest first.
  std::vector<ScanSummary> items;
  uint64_t total = 0;
};

/// Of one table, or of all.
ScanList list_scans(const Workspace& workspace, const std::optional<TableKey>& table, const Paging& paging);

struct ScanDetail {
  ScanSummary summary;
  /// Set while it runs.
  std::optional<ScanProgress> progress;
  /// Unset until it has ended, and for one that ended with no record.
  std::optional<Result> result;
  /// Why it failed.
  std::string error;
};

/// Throws HttpError (404) if there is no such scan.
ScanDetail scan_numbered(const Workspace& workspace, const ScanQueue& queue, int64_t id);

}  // namespace sluice::server
