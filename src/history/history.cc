#include "history/history.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/fail.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kApplicationId = 0x536C6365;  // "Slce"
constexpr int64_t kTrendLength = 20;

/// Step i takes a database from version i to i + 1. A released step is never changed: add one.
constexpr const char* kMigrations[] = {R"(
  CREATE TABLE scans (
    id INTEGER PRIMARY KEY, started_at TEXT NOT NULL, accepted INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE scanned_tables (
    suite TEXT NOT NULL, lineage TEXT NOT NULL, scan INTEGER NOT NULL, name TEXT NOT NULL,
    rows INTEGER, gate_open INTEGER NOT NULL,
    PRIMARY KEY (suite, lineage, scan)) WITHOUT ROWID;
  CREATE TABLE checks (
    suite TEXT NOT NULL, lineage TEXT NOT NULL, name TEXT NOT NULL, scan INTEGER NOT NULL, position INTEGER NOT NULL,
    added INTEGER NOT NULL, rule TEXT NOT NULL, status TEXT NOT NULL, success INTEGER NOT NULL,
    asserted_rows INTEGER, failed_rows INTEGER, observed_count INTEGER,
    PRIMARY KEY (suite, lineage, name, scan)) WITHOUT ROWID;
  CREATE INDEX tables_by_scan ON scanned_tables (scan);
  CREATE INDEX checks_by_scan ON checks (scan);
)"};

int64_t single_number(const Sqlite& database, std::string_view sql) {
  Statement statement = database.prepare(sql);
  return statement.next() ? statement.integer(0) : 0;
}

Status status_named(const std::string& name) {
  for (const Status status : {Status::Passed, Status::Failed, Status::Warned, Status::Quarantined, Status::NoRows}) {
    if (to_string(status) == name) return status;
  }
  return Status::Error;
}

}  // namespace

std::string default_history_path(const std::string& suite_path) {
  return suite_path.substr(0, suite_path.rfind('/') + 1) + ".sluice/history.db";
}

History::History(const std::string& path, bool writable)
    : name_("the history " + path), database_(path, Sqlite::Mode::Write, name_) {
  database_.run(writable ? "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE" : "BEGIN");
  const int64_t version = single_number(database_, "PRAGMA user_version");
  if (single_number(database_, "PRAGMA application_id") != kApplicationId &&
      single_number(database_, "SELECT count(*) FROM sqlite_schema") > 0) {
    fail("{} is some other program's database", name_);
  }
  if (version < 0 || version > std::ssize(kMigrations))
    fail("{} was written by a newer Sluice; upgrade to use it", name_);
  for (int64_t step = version; step < std::ssize(kMigrations); ++step) {
    database_.run(kMigrations[step]);
    database_.run(format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, step + 1).c_str());
  }
  database_.run("COMMIT");
}

History History::create(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  std::error_code problem;
  if (!folder.empty()) fs::create_directories(folder, problem);
  if (problem) fail("the history {}: cannot create its folder: {}", path, problem.message());
  if (folder.filename() == ".sluice" && !fs::exists(folder / ".gitignore", problem))
    std::ofstream(folder / ".gitignore") << "*\n";
  return {path, true};
}

History History::open(const std::string& path) {
  if (std::error_code ignored; !fs::exists(path, ignored))
    fail("there is no history at {}; `sluice check` records one when it runs a suite file", path);
  return {path, false};
}

std::vector<uint64_t> History::baseline(const Lineage& lineage, const std::string& check, int64_t before) const {
  Statement rows = database_.prepare(R"(
    SELECT iif(?3 = '', t.rows, c.observed_count) AS figure, s.accepted
    FROM scanned_tables t JOIN scans s ON s.id = t.scan
    LEFT JOIN checks c ON (c.suite, c.lineage, c.scan, c.name) = (t.suite, t.lineage, t.scan, ?3)
    WHERE t.suite = ?1 AND t.lineage = ?2 AND t.scan < ?4 AND (t.gate_open OR s.accepted) AND figure IS NOT NULL
    ORDER BY t.scan DESC LIMIT 10)");
  std::vector<uint64_t> counts;
  for (rows.with(lineage.suite, lineage.table, check, before); rows.next();) {
    counts.push_back(rows.integer(0));
    if (rows.integer(1) != 0) break;
  }
  return counts;
}

std::vector<PastResult> History::trend(const Lineage& lineage, const std::string& check, int64_t before,
                                       int64_t most) const {
  Statement rows = database_.prepare(
      "SELECT scan, status, asserted_rows, failed_rows FROM checks WHERE suite = ? AND lineage = ? AND name = ? AND "
      "scan < ? ORDER BY scan DESC LIMIT ?");
  std::vector<PastResult> past;
  for (rows.with(lineage.suite, lineage.table, check, before, most); rows.next();)
    past.push_back({rows.integer(0), status_named(rows.text(1)), rows.count(2), rows.count(3)});
  std::ranges::reverse(past);
  return past;
}

void History::record(Result& result, const std::vector<Entry>& entries, std::optional<int64_t> given_id) {
  database_.run("BEGIN IMMEDIATE");
  const int64_t last = single_number(database_, "SELECT max(id) FROM scans");
  if (!given_id && last == INT64_MAX) fail("{} has no scan number left", name_);
  const int64_t id = given_id ? *given_id : last + 1;
  database_
      .prepare(
          "INSERT INTO scans (id, started_at) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET started_at = ?2, accepted = 0")
      .with(id, result.scan.started_at)
      .next();
  Statement insert = database_.prepare("INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  // A scan that could not run the check neither starts nor ends a run of failures.
  Statement since = database_.prepare(R"(
    SELECT min(scan) FROM checks WHERE suite = ?1 AND lineage = ?2 AND name = ?3 AND scan <= ?4 AND status != 'error'
    AND scan > coalesce((SELECT max(scan) FROM checks WHERE suite = ?1 AND lineage = ?2 AND name = ?3 AND scan < ?4 AND success), -1))");
  for (const auto& [lineage, table, extras] : entries) {
    database_.prepare("DELETE FROM checks WHERE suite = ? AND lineage = ? AND scan = ?")
        .with(lineage.suite, lineage.table, id)
        .next();
    database_.prepare("REPLACE INTO scanned_tables VALUES (?, ?, ?, ?, ?, ?)")
        .with(lineage.suite, lineage.table, id, table->name,
              table->error.empty() ? std::optional(table->rows) : std::nullopt, int64_t{result.success})
        .next();
    for (size_t i = 0; i < table->checks.size(); ++i) {
      CheckResult& check = table->checks[i];
      insert
          .with(lineage.suite, lineage.table, check.name, id, static_cast<int64_t>(i), int64_t{extras[i].added},
                check.rule, to_string(check.status), int64_t{check.success}, check.asserted_rows, check.failed_rows,
                extras[i].observed_count)
          .next();
      check.trend = trend(lineage, check.name, id, kTrendLength);
      if (!check.success && check.status != Status::Error &&
          since.with(lineage.suite, lineage.table, check.name, id).next())
        check.failing_since = since.integer(0);
    }
  }
  since.with();
  database_.run("COMMIT");
  result.scan.id = id;
}

std::vector<PastScan> History::scans(const std::string& suite, const std::string& table, int64_t most) const {
  Statement rows = database_.prepare(R"(
    WITH wanted AS (SELECT * FROM scanned_tables WHERE ?1 IN ('', suite) AND ?2 IN ('', name))
    SELECT s.id, s.started_at, s.accepted, t.gate_open, t.suite, t.lineage, t.name, t.rows,
      (SELECT count(*) FROM checks c WHERE (c.scan, c.suite, c.lineage) = (t.scan, t.suite, t.lineage) 
        AND NOT success AND (NOT added OR status = 'failed'))
    FROM scans s JOIN wanted t ON t.scan = s.id
    WHERE s.id IN (SELECT DISTINCT scan FROM wanted ORDER BY scan DESC LIMIT ?3) ORDER BY s.id, t.name)");
  std::vector<PastScan> found;
  for (rows.with(suite, table, most); rows.next();) {
    if (found.empty() || found.back().id != rows.integer(0))
      found.push_back({rows.integer(0), rows.text(1), true, rows.integer(2) != 0});
    found.back().open &= rows.integer(3) != 0;
    found.back().tables.push_back(
        {{rows.text(4), rows.text(5)}, rows.text(6), rows.count(7).value_or(0), rows.integer(8)});
  }
  return found;
}

std::vector<CheckResult> History::trends(const Lineage& lineage, int64_t most) const {
  Statement rows = database_.prepare(R"(
    SELECT name, rule FROM checks WHERE suite = ?1 AND lineage = ?2 AND (NOT added OR status = 'failed')
    AND scan = (SELECT max(scan) FROM scanned_tables WHERE suite = ?1 AND lineage = ?2) ORDER BY position)");
  std::vector<CheckResult> checks;
  for (rows.with(lineage.suite, lineage.table); rows.next();) {
    checks.push_back(
        {.name = rows.text(0), .rule = rows.text(1), .trend = trend(lineage, rows.text(0), INT64_MAX, most)});
  }
  return checks;
}

void History::accept(int64_t scan) {
  Statement update = database_.prepare("UPDATE scans SET accepted = 1 WHERE id = ? RETURNING id");
  if (!update.with(scan).next()) fail("{} has no scan #{}", name_, scan);
  update.next();
}

}  // namespace sluice
