#include "server/past/scans.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "history/table_scan.h"
#include "server/past/known_tables.h"

namespace sluice::server {
namespace {

using history::Database;
using history::JobStatus;
using history::Row;

struct Numbers {
  std::vector<int64_t> on_page;
  uint64_t total = 0;
};

/// A job that was recorded under another number than its own is listed under that one.
Numbers numbers_of_all(const Database& database, const Paging& paging) {
  Numbers numbers;
  numbers.total =
      database.number("SELECT (SELECT count(*) FROM scans) - (SELECT count(*) FROM jobs WHERE recorded_as <> id)");
  for (const Row& row : database(R"(
      SELECT id FROM scans WHERE id NOT IN (SELECT id FROM jobs WHERE recorded_as <> id)
      ORDER BY id DESC LIMIT ?1 OFFSET ?2)",
                                 paging.limit, paging.offset)) {
    numbers.on_page.push_back(row.number(0));
  }
  return numbers;
}

/// With the jobs for it that have not got as far as a record of it.
Numbers numbers_of_table(const Database& database, const KnownTable& table, const Paging& paging) {
  constexpr std::string_view kScans = "SELECT scan FROM scanned_tables WHERE lineage = ?1";
  constexpr std::string_view kJobs = R"(
    SELECT coalesce(recorded_as, id) FROM jobs j
    WHERE status <> 'done' AND suite = ?2 AND env = ?3 AND table_name IN ('', ?4)
      AND NOT EXISTS (SELECT 1 FROM scanned_tables WHERE lineage = ?1 AND scan = j.recorded_as))";
  const auto ask = [&](const std::string& sql, const auto&... more) {
    return database(sql, table.lineage ? table.lineage->id : 0, table.key.suite, table.key.env, table.key.name,
                    more...);
  };
  Numbers numbers;
  numbers.total =
      ask(format("SELECT (SELECT count(*) FROM ({}) own) + (SELECT count(*) FROM ({}) asked)", kScans, kJobs))
          .at(0)
          .number(0);
  for (const Row& row :
       ask(format("{} UNION ALL {} ORDER BY 1 DESC LIMIT ?5 OFFSET ?6", kScans, kJobs), paging.limit, paging.offset))
    numbers.on_page.push_back(row.number(0));
  return numbers;
}

/// Those of them that there are, by number, as their records have them.
std::map<int64_t, ScanSummary> recorded_scans(const Database& database, const std::string& ids) {
  std::map<int64_t, ScanSummary> scans;
  for (const Row& row : database(format("SELECT id, started_at FROM scans WHERE id IN ({})", ids)))
    scans[row.number(0)] = {.id = row.number(0), .status = JobStatus::Failed, .started_at = row.text(1)};
  for (const Row& row : database(format(R"(
      SELECT {}, t.role, l.suite, l.env, l.name, t.run_failed
      FROM scanned_tables t JOIN scans s ON s.id = t.scan JOIN lineages l ON l.id = t.lineage
      WHERE t.scan IN ({}) ORDER BY t.scan, t.position)",
                                        kTableInScan, ids))) {
    ScanSummary& scan = scans[row.number(0)];
    const bool has_failed = row.truth(11) || (scan.success && scan.status == JobStatus::Failed);
    scan.status = has_failed ? JobStatus::Failed : JobStatus::Done;
    scan.success = scan.success.value_or(true) && row.truth(3);
    if (!row.text(6).empty()) scan.batch = row.text(6);
    if (static_cast<history::Role>(row.number(7)) != history::Role::Run)
      scan.tables.push_back({{row.text(8), row.text(9), row.text(10)}, table_in_scan(row)});
  }
  return scans;
}

std::vector<ScanSummary::Part> parts_of_job(const Database& database, int64_t job) {
  const std::vector<int64_t> numbers = scans_of_job(database, job);
  std::vector<ScanSummary::Part> parts;
  if (numbers.empty()) return parts;
  for (const auto& [id, scan] : recorded_scans(database, history::sql_list(numbers)))
    parts.push_back({id, scan.batch, scan.status, scan.success.value_or(false)});
  return parts;
}

/// A scan is recorded before it has published, so only its job knows whether it has ended, and how.
void add_job(const Database& database, ScanSummary& scan, const history::Job& job) {
  scan.job = job;
  scan.asked = batches_asked_of(database, job.id);
  scan.parts = parts_of_job(database, job.id);
  if (!job.recorded_as) scan.started_at = job.started_at.empty() ? job.queued_at : job.started_at;
  if (job.recorded_as && !scan.parts.empty()) return;
  scan.status = job.status;
  scan.success = scan.success_of_run();
}

std::vector<ScanSummary> summaries_of(const Database& database, const std::vector<int64_t>& numbers) {
  if (numbers.empty()) return {};
  const std::string ids = history::sql_list(numbers);
  std::map<int64_t, ScanSummary> scans = recorded_scans(database, ids);
  for (const history::Job& job : history::jobs_among(database, ids)) {
    const auto scan = scans.find(job.recorded_as.value_or(job.id));
    if (scan != scans.end()) add_job(database, scan->second, job);
  }
  std::vector<ScanSummary> summaries;
  for (const int64_t id : numbers) {
    if (scans.contains(id)) summaries.push_back(std::move(scans[id]));
  }
  return summaries;
}

/// For a scan whose process ended between its record and its commit: what the record says was written may not have
/// been.
void mark_as_uncommitted(Result& result, const std::string& error) {
  result.success = false;
  result.error = error;
  result.written.clear();
  for (TableResult& table : result.tables) {
    table.published_rows = table.quarantined_rows = std::nullopt;
    if (table.success) table.success = false;
  }
}

ScanDetail recorded_detail(const Visit& visit, int64_t id) {
  const std::optional<history::Job> job = history::job_numbered(visit.database, id);
  const int64_t number = job ? job->recorded_as.value_or(id) : id;
  std::vector<ScanSummary> summaries = summaries_of(visit.database, {number});
  if (summaries.empty()) throw HttpError(404, format("there is no scan #{}", id), "id");
  ScanDetail found{.summary = std::move(summaries[0]), .error = job ? job->error : ""};
  found.summary.id = id;
  if (found.summary.found_nothing_new()) found.result = Result{.success = true, .is_of_batches = true};
  const bool has_ended = found.summary.success.has_value();
  if (!has_ended || (job && !job->recorded_as)) return found;
  Result& result = found.result.emplace(history::result_of_scan(visit.database, number, {}, visit.reader));
  if (found.summary.status == JobStatus::Failed && result.error.empty()) mark_as_uncommitted(result, found.error);
  if (!result.error.empty() && found.summary.parts.size() <= 1) found.error = result.error;
  return found;
}

}  // namespace

std::optional<bool> ScanSummary::success_of_run() const {
  if (status_of_run() == JobStatus::Failed) return false;
  if (status_of_run() != JobStatus::Done) return std::nullopt;
  if (found_nothing_new()) return true;
  return success.value_or(false) && std::ranges::all_of(parts, &Part::success);
}

ScanList list_scans(const Workspace& workspace, const std::optional<TableKey>& table, const Paging& paging) {
  return workspace.read([&](const Visit& visit) {
    const Database& database = visit.database;
    const Numbers numbers = table ? numbers_of_table(database, known_table(workspace, database, *table), paging)
                                  : numbers_of_all(database, paging);
    return ScanList{summaries_of(database, numbers.on_page), numbers.total};
  });
}

ScanDetail scan_numbered(const Workspace& workspace, const ScanQueue& queue, int64_t id) {
  ScanDetail detail = workspace.read([&](const Visit& visit) { return recorded_detail(visit, id); });
  const std::optional<history::Job>& job = detail.summary.job;
  if (job && job->status == JobStatus::Running) detail.progress = queue.progress_of(job->id);
  return detail;
}

}  // namespace sluice::server
