#include "server/scans/running_job.h"

#include <algorithm>
#include <cstdio>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "sluice/run.h"

namespace sluice::server {
namespace {

using history::JobStatus;

constexpr const char* kCutShort = "the scan was cut short when the service stopped";
constexpr const char* kMayBeHalfDone = "may not have finished publishing";

}  // namespace

ScanProgress RunningJob::progress() const {
  const std::scoped_lock lock(mutex_);
  const auto taken = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - started_);
  return {progress_.table, progress_.rows, static_cast<double>(taken.count()) / 1000};
}

void RunningJob::note(const Progress& progress) {
  // Some steps give a file's name instead, which may hold a secret.
  if (std::ranges::count(suite_->tables, progress.table, &SuiteState::Table::name) == 0) return;
  const std::scoped_lock lock(mutex_);
  progress_ = progress;
}

void RunningJob::note_end_of_scan(std::optional<int64_t> number) {
  if (number) scans_.push_back(*number);
  const std::scoped_lock lock(mutex_);
  can_be_cancelled_ = true;
}

bool RunningJob::cancel(const std::string& user) {
  const std::scoped_lock lock(mutex_);
  if (can_be_cancelled_ && !cancelled_by_) cancelled_by_ = user;
  return cancelled_by_.has_value();
}

bool RunningJob::is_cancelled() const {
  const std::scoped_lock lock(mutex_);
  return cancelled_by_.has_value();
}

bool RunningJob::pass_point_of_no_return() {
  const std::scoped_lock lock(mutex_);
  can_be_cancelled_ = false;
  return !cancelled_by_;
}

void RunningJob::run(const JobSetting& setting, const std::stop_token& stop) {
  try {
    error_ = scan(setting, stop);
  } catch (const std::exception& problem) {
    error_ = reason_for(problem);
  }
  if (pass_point_of_no_return() && !error_->empty()) warn({*error_});
}

std::string RunningJob::scan(const JobSetting& setting, const std::stop_token& stop) {
  const Task task{.served = setting.served,
                  .scans = setting.scans,
                  .table = job_.table,
                  .job = job_.id,
                  .user = job_.user,
                  .batches = batches_};
  bool was_let_record = false;
  const Overseer overseer{.program = setting.program,
                          .patience = setting.patience,
                          .wants_to_stop = [&] { return stop.stop_requested() || is_cancelled(); },
                          .may_record = [&] { return was_let_record = pass_point_of_no_return(); },
                          .on_progress = [this](const Progress& progress) { note(progress); },
                          .on_scan =
                              [&](std::optional<int64_t> number) {
                                was_let_record = false;
                                note_end_of_scan(number);
                              }};
  const Ending ending = oversee(task, overseer);
  std::string why;
  switch (ending.kind) {
    case Ending::Kind::Answered:
      warn(ending.answer.texts);
      return ending.answer.error;
    case Ending::Kind::Stopped:
      return kCutShort;
    case Ending::Kind::TimedOut:
      why = format("the scan made no progress for {}, and was stopped; SLUICE_SCAN_PATIENCE sets that time",
                   setting.patience.text);
      break;
    case Ending::Kind::Died:
      why = "the scan's process " + ending.death;
      break;
  }
  if (was_let_record && setting.scans.publish) why += format("; it {}", kMayBeHalfDone);
  if (pass_point_of_no_return()) tell_failure(task, overseer, why);
  return why;
}

/// In a second child, since the suite and its channels are kept out of the service as the data is.
void RunningJob::tell_failure(Task task, Overseer overseer, const std::string& why) {
  task.kind = Task::Kind::TellFailure;
  task.failure = why;
  task.follows_a_scan = !scans_.empty();
  overseer.patience = {std::chrono::minutes(1)};
  try {
    const Ending ending = oversee(task, overseer);
    warn(ending.answer.texts);
    if (ending.kind != Ending::Kind::Answered) fail("the process that was to tell of it {}", ending.death);
    if (!ending.answer.error.empty()) throw Error(ending.answer.error);
  } catch (const Error& error) {
    warn({format("its failure may be neither recorded nor told: {}", error.what())});
  }
}

void RunningJob::warn(const Words& warnings) const {
  for (const std::string& warning : warnings) log_warning(format("scan #{}: {}", job_.id, warning));
}

void RunningJob::record_end(const history::Database& database) {
  store_scans_of_job(database, job_.id, scans_);
  if (!pass_point_of_no_return()) {
    end_as_cancelled(database, job_.id, cancelled_by_.value_or(""));
  } else if (error_) {
    history::end_job(database, job_.id, error_->empty() ? JobStatus::Done : JobStatus::Failed,
                     escape_bad_bytes(*error_));
  } else {
    // The transaction that took it off the queue failed, but may have been committed.
    history::requeue_job(database, job_.id);
  }
}

void end_as_cancelled(const history::Database& database, int64_t id, const std::string& user) {
  history::end_job(database, id, JobStatus::Cancelled, "cancelled by " + user);
}

void end_as_cut_short(const history::Database& database, const history::Job& job) {
  history::end_job(database, job.id, JobStatus::Failed,
                   job.recorded_as ? format("{}; it had been recorded, but {}", kCutShort, kMayBeHalfDone) : kCutShort);
}

void log_warning(const std::string& text) {
  std::fputs(format("sluice: warning: {}\n", printable(text)).c_str(), stderr);
}

}  // namespace sluice::server
