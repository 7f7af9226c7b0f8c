// One job, from when it is taken off the queue until its end is in the history. One thread runs it, and any may look
// at it or cancel it.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "history/jobs.h"
#include "server/scans/oversee.h"
#include "server/scans/queue.h"

namespace sluice::server {

/// What a service runs each of its jobs with.
struct JobSetting {
  SuiteOptions served;
  ScanOptions scans;
  std::string program;
  TimeSpan patience;
};

class RunningJob {
 public:
  RunningJob(history::Job job, AskedBatches batches, std::shared_ptr<const SuiteState> suite)
      : job_(std::move(job)), batches_(std::move(batches)), suite_(std::move(suite)) {}

  [[nodiscard]] int64_t id() const { return job_.id; }
  [[nodiscard]] ScanProgress progress() const;
  /// Returns false if it is too late.
  bool cancel(const std::string& user);

  /// Has a child process do it. It does not throw, and leaves the job's row to record_end().
  void run(const JobSetting& setting, const std::stop_token& stop);
  /// It may be called again if the transaction fails, and for a job that was never run.
  void record_end(const history::Database& database);

 private:
  /// Returns why it failed, if it did.
  std::string scan(const JobSetting& setting, const std::stop_token& stop);
  void tell_failure(Task task, Overseer overseer, const std::string& why);
  void note(const Progress& progress);
  /// It can then be cancelled again.
  void note_end_of_scan(std::optional<int64_t> number);
  void warn(const Words& warnings) const;
  [[nodiscard]] bool is_cancelled() const;
  /// Ends the time in which it can be cancelled. Returns false if it has been.
  bool pass_point_of_no_return();

  const history::Job job_;
  const AskedBatches batches_;
  const std::shared_ptr<const SuiteState> suite_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  /// Set once it has been run, and empty if that went well.
  std::optional<std::string> error_;
  /// As scans_of_job().
  std::vector<int64_t> scans_;

  mutable std::mutex mutex_;
  Progress progress_;
  std::optional<std::string> cancelled_by_;
  bool can_be_cancelled_ = true;
};

void end_as_cancelled(const history::Database& database, int64_t id, const std::string& user);
/// For one that was running when its service stopped.
void end_as_cut_short(const history::Database& database, const history::Job& job);

/// A line on standard error.
void log_warning(const std::string& text);

}  // namespace sluice::server
