#include "server/scans/queue.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/fail.h"
#include "base/resources.h"
#include "base/text.h"
#include "server/http/input.h"
#include "server/scans/process.h"
#include "server/scans/running_job.h"
#include "server/scans/schedule.h"
#include "sluice/run.h"
#include "value/batch_name.h"

namespace sluice::server {
namespace {

using history::Database;
using history::Job;
using history::JobStatus;

constexpr int64_t kMostQueued = 32;
constexpr const char* kScheduleUser = "schedule";
constexpr std::chrono::seconds kBetweenTries(1);
/// Another service may have left jobs in the queue.
constexpr std::chrono::minutes kLongestRest(1);

bool has_no_source(const SuiteState& suite) {
  return suite.error.empty() && std::ranges::none_of(suite.tables, &SuiteState::Table::has_source);
}

/// As Job::table. A suite that cannot be read is left for the scan of every table to fail on.
std::string table_to_scan(const SuiteState& suite, const std::string& name) {
  if (name.empty()) {
    if (has_no_source(suite)) throw HttpError(409, "no table of the suite has a `source`, so there is nothing to scan");
    return "";
  }
  const SuiteState::Table& table = suite.table_named(name, 400);
  if (!table.has_source)
    throw HttpError(409, format("the table {} has no `source`, so there is nothing to scan", quote(name)), "table");
  if (!table.is_enabled) throw HttpError(409, format("the table {} is disabled in the suite", quote(name)), "table");
  return key_of_table(table);
}

/// `table` is empty for all.
void require_batches_to_suit(const SuiteState& suite, const std::string& table, const AskedBatches& batches) {
  if (!batches.is_any()) return;
  if (!batches.batch.empty()) {
    if (batches.all) refuse_key("all_batches", "`all_batches` does not go with `batch`");
    word_for("batch", batches.batch, [](std::string_view text) { return BatchRange::from(std::string(text)); });
  }
  const auto is_meant = [&](const SuiteState::Table& each) {
    return each.has_batches && (table.empty() || each.name == table);
  };
  if (!suite.error.empty() || std::ranges::any_of(suite.tables, is_meant)) return;
  refuse_key(batches.all ? "all_batches" : "batch",
             table.empty() ? "no table of the suite has `batch`" : format("the table {} has no `batch`", quote(table)));
}

JobSetting setting_of(const Workspace& workspace, ScanOptions options) {
  Resources::from({.threads = options.threads, .memory_limit = options.memory_limit});
  if (options.publish && !workspace.has_suite()) fail("--publish needs a suite; give --suite FILE");
  return {workspace.options(), std::move(options), own_program(),
          TimeSpan::from_variable("SLUICE_SCAN_PATIENCE", "1h")};
}

std::optional<TimeSpan> span_between_scans(const Workspace& workspace, const std::string& every) {
  if (every.empty()) return std::nullopt;
  if (!workspace.has_suite()) fail("--every needs a suite; give --suite FILE");
  if (has_no_source(*workspace.suite()))
    fail("--every has nothing to scan, since no table of the suite has a `source`");
  return TimeSpan::from(every, "--every");
}

}  // namespace

class ScanQueue::Worker {
 public:
  Worker(const Workspace& workspace, ScanOptions options)
      : workspace_(workspace),
        suite_(workspace.suite_key()),
        env_(workspace.options().env),
        setting_(setting_of(workspace, std::move(options))),
        every_(span_between_scans(workspace, setting_.scans.every)) {}

  void start() {
    if (!workspace_.has_suite()) return;
    write([&](const Database& database) {
      for (const Job& job : history::unfinished_jobs(database, suite_, env_)) {
        if (job.status == JobStatus::Running) end_as_cut_short(database, job);
      }
      if (every_) schedule_.emplace(every_->length, history::last_scheduled_job(database, suite_, env_));
    });
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }

  Job submit(const std::string& table, const AskedBatches& batches, const std::string& user) {
    const std::shared_ptr<const SuiteState> suite = workspace_.suite();
    Job job{.suite = suite_, .env = env_, .table = table_to_scan(*suite, table), .user = user};
    require_batches_to_suit(*suite, table, batches);
    write([&](const Database& database) {
      const std::vector<Job> unfinished = history::unfinished_jobs(database, suite_, env_);
      if (std::ranges::count(unfinished, JobStatus::Queued, &Job::status) >= kMostQueued)
        throw HttpError(429, format("{} scans are queued already; wait for one to start, or cancel one", kMostQueued));
      job = history::queue_job(database, job);
      store_asked_batches(database, job.id, batches);
    });
    const std::scoped_lock lock(mutex_);
    has_news_ = true;
    news_.notify_one();
    return job;
  }

  void cancel(int64_t id, const std::string& user) {
    // A running scan can be stopped while the history is out of reach.
    if (cancel_if_running(id, user)) return;
    write([&](const Database& database) {
      const std::optional<Job> job = history::job_numbered(database, id);
      if (!job || job->suite != suite_ || job->env != env_)
        throw HttpError(404, format("this service was not asked for a scan #{}", id), "id");
      if (job->status == JobStatus::Queued) {
        end_as_cancelled(database, job->id, user);
      } else if (job->status != JobStatus::Running) {
        throw HttpError(409, format("scan #{} has ended already, as {}", id, to_string(job->status)), "id");
      } else if (!cancel_if_running(job->id, user)) {
        throw HttpError(409, format("another service is running scan #{}", id), "id");
      }
    });
  }

  /// Null if there is none.
  [[nodiscard]] std::shared_ptr<RunningJob> running() const {
    const std::scoped_lock lock(mutex_);
    return running_;
  }

  [[nodiscard]] const ScanOptions& options() const { return setting_.scans; }

 private:
  void write(const std::function<void(const Database&)>& change) const {
    workspace_.write("", [&](const Visit& visit) { change(visit.database); });
  }

  [[nodiscard]] bool cancel_if_running(int64_t id, const std::string& user) const {
    const std::shared_ptr<RunningJob> job = running();
    if (!job || job->id() != id) return false;
    if (!job->cancel(user))
      throw HttpError(409, format("it is too late to cancel scan #{}, which is being recorded or has ended", id), "id");
    return true;
  }

  void set_running(std::shared_ptr<RunningJob> job) {
    const std::scoped_lock lock(mutex_);
    running_ = std::move(job);
  }

  void work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const bool went_well = attempt([&] { take_turn(stop); });
      if (!went_well) rest_until(Schedule::Clock::now() + kBetweenTries, stop);
    }
    attempt([&] { end_last_job(); });
  }

  /// Only the history can fail it, and the log tells of that once until it is back.
  bool attempt(const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const std::exception& problem) {
      if (!std::exchange(is_out_of_reach_, true))
        log_warning("scans wait until the history can be written: " + reason_for(problem));
      return false;
    }
  }

  void take_turn(const std::stop_token& stop) {
    end_last_job();
    const std::optional<Job> job = start_next_job();
    is_out_of_reach_ = false;
    if (!job) {
      const Schedule::Clock::time_point latest = Schedule::Clock::now() + kLongestRest;
      rest_until(schedule_ ? std::min(schedule_->next_turn(), latest) : latest, stop);
      return;
    }
    running()->run(setting_, stop);
    if (schedule_ && job->table.empty()) schedule_->move_on();
  }

  void end_last_job() {
    const std::shared_ptr<RunningJob> job = running();
    if (!job) return;
    write([&](const Database& database) { job->record_end(database); });
    set_running(nullptr);
  }

  std::optional<Job> start_next_job() {
    const bool is_due = schedule_ && schedule_->is_due();
    std::optional<Job> job;
    write([&](const Database& database) {
      if (is_due) queue_scheduled_job(database);
      job = history::start_next_job(database, suite_, env_);
      // Before the commit, so that whoever then finds it running can cancel it.
      if (job) set_running(std::make_shared<RunningJob>(*job, batches_asked_of(database, job->id), workspace_.suite()));
    });
    if (schedule_ && is_due) schedule_->move_on();
    return job;
  }

  void queue_scheduled_job(const Database& database) const {
    if (std::ranges::any_of(history::unfinished_jobs(database, suite_, env_), &std::string::empty, &Job::table)) return;
    history::queue_job(database, {.suite = suite_, .env = env_, .user = kScheduleUser, .is_scheduled = true});
  }

  void rest_until(Schedule::Clock::time_point time, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    news_.wait_until(lock, stop, time, [this] { return has_news_; });
    has_news_ = false;
  }

  const Workspace& workspace_;
  const std::string suite_;
  const std::string env_;
  const JobSetting setting_;
  const std::optional<TimeSpan> every_;

  // The thread's own.
  std::optional<Schedule> schedule_;
  bool is_out_of_reach_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any news_;
  bool has_news_ = false;
  std::shared_ptr<RunningJob> running_;

  /// Last, so that it has ended before the others go.
  std::jthread thread_;
};

ScanQueue::ScanQueue(const Workspace& workspace, ScanOptions options)
    : worker_(std::make_unique<Worker>(workspace, std::move(options))) {}

ScanQueue::~ScanQueue() = default;

void ScanQueue::start() { worker_->start(); }

history::Job ScanQueue::submit(const std::string& table, const AskedBatches& batches, const std::string& user) {
  return worker_->submit(table, batches, user);
}

void ScanQueue::cancel(int64_t id, const std::string& user) { worker_->cancel(id, user); }

std::optional<ScanProgress> ScanQueue::progress_of(int64_t id) const {
  const std::shared_ptr<RunningJob> job = worker_->running();
  if (!job || job->id() != id) return std::nullopt;
  return job->progress();
}

const ScanOptions& ScanQueue::options() const { return worker_->options(); }

}  // namespace sluice::server
