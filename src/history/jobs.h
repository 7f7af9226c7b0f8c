// The scans that a service was asked for. Each takes its number when it is queued.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/database.h"

namespace sluice::history {

enum class JobStatus { Queued, Running, Done, Failed, Cancelled };

/// `queued`, `running`, `done`, `failed` or `cancelled`.
std::string_view to_string(JobStatus status);

struct Job {
  /// A row of `scans`.
  int64_t id = 0;
  std::string suite;
  std::string env;
  /// Empty for every table.
  std::string table;
  std::string user;
  JobStatus status = JobStatus::Queued;
  /// ISO 8601, UTC. The last two are empty until then.
  std::string queued_at;
  std::string started_at;
  std::string ended_at;
  /// Why it failed. It quotes no cell and no secret.
  std::string error;
  /// The number under which it was recorded, if it was. That is its own, unless another run recorded a later scan of
  /// one of its tables first: the last scan must be the one that saw the data last.
  std::optional<int64_t> recorded_as;
  /// Whether `--every` asked for it.
  bool is_scheduled = false;
};

/// The one that has this number, or was recorded under it.
std::optional<Job> job_numbered(const Database& database, int64_t id);
/// The same for each of some numbers, which have commas between.
std::vector<Job> jobs_among(const Database& database, const std::string& numbers);
/// Those of a suite and an env that are queued or running, oldest first.
std::vector<Job> unfinished_jobs(const Database& database, const std::string& suite, const std::string& env);
std::optional<Job> last_scheduled_job(const Database& database, const std::string& suite, const std::string& env);

// Writers take turns, so what a transaction has read of a job still holds when it calls one of these.

/// Returns it with its number and its time.
Job queue_job(const Database& database, Job job);
/// Marks the oldest that is queued as running, and returns it.
std::optional<Job> start_next_job(const Database& database, const std::string& suite, const std::string& env);
/// Undoes that, if it is still running.
void requeue_job(const Database& database, int64_t id);
void end_job(const Database& database, int64_t id, JobStatus status, const std::string& error);

struct MaskedFields;
/// Hides in their errors what is hidden in that of a run.
void hide_in_jobs(const Database& database, const std::string& suite, const std::string& env,
                  const MaskedFields& masks);

struct NewScan;
/// In the transaction that records a job's scan: sets its `recorded_as`, and returns that.
int64_t number_to_record(const Database& database, int64_t id, const NewScan& scan);

}  // namespace sluice::history
