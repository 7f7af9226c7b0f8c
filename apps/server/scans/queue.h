// The scans that the service runs, one at a time, each in a child process. Any thread may use it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "history/jobs.h"
#include "server/past/job_batches.h"
#include "server/past/workspace.h"

namespace sluice::server {

struct ScanProgress {
  /// The table being read, and its rows so far.
  std::string table;
  uint64_t rows = 0;
  double seconds = 0;
};

class ScanQueue {
 public:
  /// Throws Error for bad options. Nothing runs yet.
  ScanQueue(const Workspace& workspace, ScanOptions options);
  ScanQueue(const ScanQueue&) = delete;
  ScanQueue& operator=(const ScanQueue&) = delete;
  /// Stops the scan that is running, and marks it as cut short, or waits for one that is being recorded. Those that are
  /// queued wait for the next start.
  ~ScanQueue();

  /// Marks the scans that an earlier service cut short, takes up those that it had queued, and starts the schedule.
  void start();

  /// `table` is empty for all. Throws HttpError for a table that cannot be scanned, or if the queue is full.
  history::Job submit(const std::string& table, const AskedBatches& batches, const std::string& user);
  /// Throws HttpError if there is no such job of this service's, or it is too late. One that is running then stops, and
  /// is sure to end as cancelled.
  void cancel(int64_t id, const std::string& user);
  /// Unset unless that job is running.
  [[nodiscard]] std::optional<ScanProgress> progress_of(int64_t id) const;

  [[nodiscard]] const ScanOptions& options() const;

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace sluice::server
