#include "server/scans/queue.h"

#include <condition_variable>
#include <thread>

#include "server/http/message.h"
#include "sluice/run.h"

namespace sluice::server {

class ScanQueue::Worker {
 public:
  Worker(const Workspace& workspace, ScanOptions options) : workspace(workspace), options(std::move(options)) {}

  void run(const history::Job& job) {
    const SuiteOptions& served = workspace.options();
    history::JobStatus status = history::JobStatus::Done;
    std::string error;
    try {
      check(Suite::from_file(served.suite), {},
            {.table = job.table, .vars = served.vars, .scan_id = job.id, .history = served.history, .env = served.env});
    } catch (const Error& problem) {
      status = history::JobStatus::Failed;
      error = problem.what();
    }
    workspace.write(job.user, [&](const Visit& visit) {
      if (error.empty()) history::set_recorded_as(visit.database, job.id, job.id);
      history::end_job(visit.database, job.id, status, error);
    });
  }

  void work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const std::optional<history::Job> job = workspace.write("", [&](const Visit& visit) {
        return history::start_next_job(visit.database, workspace.suite_key(), workspace.options().env);
      });
      if (job) {
        run(*job);
        continue;
      }
      std::unique_lock lock(mutex);
      changed.wait(lock, stop, [&] { return std::exchange(has_news, false); });
    }
  }

  const Workspace& workspace;
  ScanOptions options;
  std::mutex mutex;
  std::condition_variable_any changed;
  bool has_news = false;
  std::jthread thread;
};

ScanQueue::ScanQueue(const Workspace& workspace, ScanOptions options)
    : worker_(std::make_unique<Worker>(workspace, std::move(options))) {}

ScanQueue::~ScanQueue() = default;

void ScanQueue::start() {
  worker_->thread = std::jthread([this](const std::stop_token& stop) { worker_->work(stop); });
}

history::Job ScanQueue::submit(const std::string& table, const std::string& user) {
  const Workspace& workspace = worker_->workspace;
  const std::shared_ptr<const SuiteState> suite = workspace.suite();
  const bool is_named = !table.empty() && suite->table_named(table, 400).is_named;
  history::Job job = workspace.write(user, [&](const Visit& visit) {
    return history::queue_job(
        visit.database,
        {.suite = workspace.suite_key(), .env = workspace.options().env, .table = is_named ? table : "", .user = user});
  });
  const std::scoped_lock lock(worker_->mutex);
  worker_->has_news = true;
  worker_->changed.notify_all();
  return job;
}

void ScanQueue::cancel(int64_t id, const std::string& user) {
  worker_->workspace.write(user, [&](const Visit& visit) {
    const std::optional<history::Job> job = history::job_numbered(visit.database, id);
    if (!job) throw HttpError(404, "there is no such scan", "id");
    if (job->status != history::JobStatus::Queued) throw HttpError(409, "the scan is no longer queued", "id");
    history::end_job(visit.database, job->id, history::JobStatus::Cancelled, "");
  });
}

std::optional<ScanProgress> ScanQueue::progress_of(int64_t /*id*/) const { return std::nullopt; }

const ScanOptions& ScanQueue::options() const { return worker_->options; }

}  // namespace sluice::server
