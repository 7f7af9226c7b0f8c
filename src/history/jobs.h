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
};

/// The one that has this number, or was recorded under it.
std::optional<Job> job_numbered(const Database& database, int64_t id);
/// Those of a suite and an env that are queued or running, oldest first.
std::vector<Job> unfinished_jobs(const Database& database, const std::string& suite, const std::string& env);

}  // namespace sluice::history
