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

  /// One of the scans that a job made of tables with batches.
  struct Part {
    int64_t id = 0;
    /// Empty for the full scan of the other tables.
    std::string batch;
    /// Done or Failed.
    history::JobStatus status = history::JobStatus::Done;
    bool success = false;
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
  /// Empty for a full scan.
  std::string batch;
  /// By its job.
  AskedBatches asked;
  /// Once its job has ended, if that had tables with batches: its scans, of which this is the first. `status` and
  /// `success` are then of this one alone.
  std::vector<Part> parts;

  /// Whether it stands for a job that made no scan, since every batch was done.
  [[nodiscard]] bool found_nothing_new() const {
    return job && job->status == history::JobStatus::Done && !job->recorded_as;
  }
  // As `status` and `success`, but of all that its job did.
  [[nodiscard]] history::JobStatus status_of_run() const { return job ? job->status : status; }
  [[nodiscard]] std::optional<bool> success_of_run() const;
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
  /// Why it failed, or its job did.
  std::string error;
};

/// Throws HttpError (404) if there is no such scan.
ScanDetail scan_numbered(const Workspace& workspace, const ScanQueue& queue, int64_t id);

}  // namespace sluice::server
