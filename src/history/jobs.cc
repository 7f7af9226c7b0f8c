#include "history/jobs.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "history/present.h"
#include "history/record_scan.h"
#include "history/redact.h"
#include "history/scans.h"

namespace sluice::history {
namespace {

constexpr std::string_view kSelectJobs = R"(
  SELECT id, suite, env, table_name, asked_by, status, queued_at, started_at, ended_at, error, recorded_as, is_scheduled
  FROM jobs)";

/// A name that this version does not know is read as a failure.
JobStatus status_named(const std::string& name) {
  for (const JobStatus status : {JobStatus::Queued, JobStatus::Running, JobStatus::Done, JobStatus::Cancelled}) {
    if (to_string(status) == name) return status;
  }
  return JobStatus::Failed;
}

Job job_in(const Row& row) {
  return {.id = row.number(0),
          .suite = row.text(1),
          .env = row.text(2),
          .table = row.text(3),
          .user = row.text(4),
          .status = status_named(row.text(5)),
          .queued_at = row.text(6),
          .started_at = row.text(7),
          .ended_at = row.text(8),
          .error = row.text(9),
          .recorded_as = row.number_if_any(10),
          .is_scheduled = row.truth(11)};
}

template <typename... Values>
std::optional<Job> first_job(const Database& database, std::string_view condition, const Values&... values) {
  const std::optional<Row> row = database.first_row(format("{} WHERE {} LIMIT 1", kSelectJobs, condition), values...);
  if (!row) return std::nullopt;
  return job_in(*row);
}

/// A run that failed before it had any table is of them all.
bool is_overtaken(const Database& database, int64_t id, const NewScan& scan) {
  const auto has_later_scan = [&](const Lineage& lineage) {
    const bool is_its_own = scan.tables.empty() || lineage.key.kind == LineageKey::Kind::Run ||
                            std::ranges::find(scan.tables, lineage.key, &TableScan::key) != scan.tables.end();
    return is_its_own &&
           database.first_row("SELECT 1 FROM scanned_tables WHERE lineage = ?1 AND scan >= ?2 LIMIT 1", lineage.id, id);
  };
  return std::ranges::any_of(lineages_of_suites(database, {.env = scan.run.scan.env, .suite = scan.suite}),
                             has_later_scan);
}

std::string present_time() { return time_text(seconds_on_clock()); }

}  // namespace

std::string_view to_string(JobStatus status) {
  switch (status) {
    case JobStatus::Queued:
      return "queued";
    case JobStatus::Running:
      return "running";
    case JobStatus::Done:
      return "done";
    case JobStatus::Failed:
      return "failed";
    case JobStatus::Cancelled:
      return "cancelled";
  }
  unreachable();
}

std::optional<Job> job_numbered(const Database& database, int64_t id) {
  return first_job(database, "id = ?1 OR recorded_as = ?1", id);
}

std::vector<Job> jobs_among(const Database& database, const std::string& numbers) {
  std::vector<Job> jobs;
  for (const Row& row : database(format("{0} WHERE id IN ({1}) OR recorded_as IN ({1})", kSelectJobs, numbers)))
    jobs.push_back(job_in(row));
  return jobs;
}

std::vector<Job> unfinished_jobs(const Database& database, const std::string& suite, const std::string& env) {
  std::vector<Job> jobs;
  const std::string sql = format("{} WHERE suite = ?1 AND env = ?2 AND status IN (?3, ?4) ORDER BY id", kSelectJobs);
  for (const Row& row : database(sql, suite, env, to_string(JobStatus::Queued), to_string(JobStatus::Running)))
    jobs.push_back(job_in(row));
  return jobs;
}

std::optional<Job> last_scheduled_job(const Database& database, const std::string& suite, const std::string& env) {
  return first_job(database, "suite = ?1 AND env = ?2 AND is_scheduled = 1 ORDER BY id DESC", suite, env);
}

Job queue_job(const Database& database, Job job) {
  job.status = JobStatus::Queued;
  job.queued_at = present_time();
  job.id = add_scan(database, std::nullopt, job.queued_at);
  database(R"(INSERT INTO jobs (id, suite, env, table_name, asked_by, status, queued_at, is_scheduled)
              VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8))",
           job.id, job.suite, job.env, job.table, job.user, to_string(job.status), job.queued_at, job.is_scheduled);
  return job;
}

std::optional<Job> start_next_job(const Database& database, const std::string& suite, const std::string& env) {
  std::optional<Job> job = first_job(database, "suite = ?1 AND env = ?2 AND status = ?3 ORDER BY id", suite, env,
                                     to_string(JobStatus::Queued));
  if (!job) return std::nullopt;
  job->status = JobStatus::Running;
  job->started_at = present_time();
  database("UPDATE jobs SET status = ?2, started_at = ?3 WHERE id = ?1", job->id, to_string(job->status),
           job->started_at);
  add_scan(database, job->id, job->started_at);
  return job;
}

void requeue_job(const Database& database, int64_t id) {
  database("UPDATE jobs SET status = ?2, started_at = '' WHERE id = ?1 AND status = ?3", id,
           to_string(JobStatus::Queued), to_string(JobStatus::Running));
}

void end_job(const Database& database, int64_t id, JobStatus status, const std::string& error) {
  database("UPDATE jobs SET status = ?2, ended_at = ?3, error = ?4 WHERE id = ?1", id, to_string(status),
           present_time(), error);
}

void hide_in_jobs(const Database& database, const std::string& suite, const std::string& env,
                  const MaskedFields& masks) {
  for (const Row& row : database("SELECT id, error FROM jobs WHERE suite = ?1 AND env = ?2 AND status = ?3", suite, env,
                                 to_string(JobStatus::Failed))) {
    const std::string hidden = with_masks({.error = row.text(1)}, masks).error;
    if (hidden != row.text(1)) database("UPDATE jobs SET error = ?2 WHERE id = ?1", row.number(0), hidden);
  }
}

int64_t number_to_record(const Database& database, int64_t id, const NewScan& scan) {
  const std::optional<Job> job = first_job(database, "id = ?1", id);
  if (job && job->recorded_as) return *job->recorded_as;
  const int64_t number = job && !is_overtaken(database, id, scan) ? id : database.next_id("scans");
  database("UPDATE jobs SET recorded_as = ?2 WHERE id = ?1", id, number);
  return number;
}

}  // namespace sluice::history
