#include "history/history.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/fail.h"
#include "base/text.h"
#include "history/schema.h"
#include "store/locate.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kTrendLength = 20;

Status status_named(const std::string& name) {
  for (const Status status : {Status::Passed, Status::Failed, Status::Warned, Status::Quarantined, Status::NoRows}) {
    if (to_string(status) == name) return status;
  }
  return Status::Error;
}

/// The tables that a HistoryFilter matches, with its parts as the first five parameters.
constexpr std::string_view kMatchesFilter =
    "(NOT ?1 OR suite = ?2 OR (from_version_1 AND ?3 AND suite = ?4)) AND ?5 IN ('', name)";

template <typename... More>
Statement& with_filter(Statement& statement, const HistoryFilter& filter, const More&... more) {
  return statement.with(int64_t{filter.suite.has_value()}, filter.suite.value_or(""),
                        int64_t{filter.old_suite.has_value()}, filter.old_suite.value_or(""), filter.table, more...);
}

/// With links followed as far as it exists.
fs::path real_folder_of(const std::string& path) {
  std::error_code problem;
  const fs::path folder = fs::absolute(path, problem).parent_path();
  const fs::path real = fs::weakly_canonical(folder, problem);
  return problem ? folder.lexically_normal() : real;
}

/// The folder that a history's suites are named from.
fs::path home_of(const std::string& history_path) {
  const fs::path folder = fs::path(history_path).parent_path();
  return real_folder_of(folder.filename() == ".sluice" ? folder.string() : history_path);
}

/// As SQLite must be given it, since it has meanings of its own for `:memory:` and `file:`.
std::string as_plain_file(const std::string& path) { return path.starts_with('/') ? path : "./" + path; }

}  // namespace

void require_history_path(const std::string& path) {
  if (is_url(path) || hide_passwords(path) != path)
    fail("the history must be a local file, not {}", hide_passwords(path));
}

std::string suite_key(const std::string& suite_path, const std::string& history_path) {
  if (suite_path.empty()) return "";
  const fs::path suite = real_folder_of(suite_path) / fs::path(suite_path).filename();
  return suite.lexically_relative(home_of(history_path)).string();
}

std::optional<std::string> old_suite_key(const std::string& suite_path, const std::string& history_path) {
  std::string name = fs::path(suite_path).filename().string();
  if (name == suite_key(suite_path, history_path)) return name;
  std::error_code ignored;
  return fs::exists(home_of(history_path) / name, ignored) ? std::nullopt : std::optional(name);
}

std::string default_history_path(const std::string& suite_path) {
  return suite_path.substr(0, suite_path.rfind('/') + 1) + ".sluice/history.db";
}

History::History(const std::string& path, std::string name, Use use)
    : use_(use), name_(std::move(name)), database_(path, Sqlite::Mode::Write, name_) {
  if (use == Use::Read && is_current(database_)) return;
  database_.run("PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
  migrate(database_, name_);
  commit();
}

// A rehearsal is one transaction, from the constructor on, which closing the database rolls back. So is the reading of
// an older version, which an older Sluice can then still open.
void History::begin() const {
  if (use_ == Use::Write) database_.run("BEGIN IMMEDIATE");
}

void History::commit() const {
  if (use_ == Use::Write) database_.run("COMMIT");
}

History History::create(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  std::error_code problem;
  if (!folder.empty()) fs::create_directories(folder, problem);
  if (problem) fail("the history {}: cannot create its folder: {}", path, problem.message());
  if (folder.filename() == ".sluice" && !fs::exists(folder / ".gitignore", problem))
    std::ofstream(folder / ".gitignore") << "*\n";
  return {as_plain_file(path), "the history " + path, Use::Write};
}

History History::open(const std::string& path, Use use) {
  require_history_path(path);
  if (std::error_code ignored; !fs::exists(path, ignored))
    fail("there is no history at {}; `sluice check` records one when it runs a suite file", path);
  return {as_plain_file(path), "the history " + path, use};
}

History History::rehearse(const std::string& path) {
  std::error_code ignored;
  return {fs::exists(path, ignored) ? as_plain_file(path) : ":memory:", "the history " + path, Use::Rehearse};
}

void History::adopt(const OldLineage& old, const Lineage& lineage) {
  constexpr std::string_view kOldScans =
      "SELECT scan FROM scanned_tables WHERE suite = ?1 AND lineage = ?2 AND from_version_1";
  if (!database_.prepare(kOldScans).with(old.lineage.suite, old.lineage.table).next()) return;
  begin();
  const std::string of_old_scans = format("suite = ?1 AND lineage = ?2 AND scan IN ({})", kOldScans);
  Statement identify = database_.prepare(format("UPDATE checks SET id = ?4 WHERE name = ?3 AND {}", of_old_scans));
  for (const auto& [name, id] : old.ids_by_name) identify.with(old.lineage.suite, old.lineage.table, name, id).next();
  // A scan that the new lineage has already, under a number that was given by hand, stays where it is.
  for (const std::string_view update :
       {"checks SET suite = ?3, lineage = ?4", "scanned_tables SET suite = ?3, lineage = ?4, from_version_1 = 0"}) {
    database_.prepare(format("UPDATE OR IGNORE {} WHERE {}", update, of_old_scans))
        .with(old.lineage.suite, old.lineage.table, lineage.suite, lineage.table)
        .next();
  }
  commit();
}

std::vector<uint64_t> History::baseline(const Lineage& lineage, const std::string& check_id, int64_t before) const {
  Statement rows = database_.prepare(R"(
    SELECT iif(?3 = '', t.rows, (
        SELECT max(observed_count) FROM checks c INDEXED BY checks_by_scan
        WHERE (c.scan, c.suite, c.lineage) = (t.scan, t.suite, t.lineage) AND substr(c.id, 1, length(?3)) = ?3
      )) AS figure, t.accepted
    FROM scanned_tables t
    WHERE t.suite = ?1 AND t.lineage = ?2 AND t.scan < ?4 AND (t.gate_open OR t.accepted) AND t.rows > 0
      AND figure IS NOT NULL
    ORDER BY t.scan DESC LIMIT 10)");
  std::vector<uint64_t> counts;
  // Twins count the same rows, so a check keeps its baseline when one is added or taken away.
  const std::string shared_with_twins = check_id.substr(0, check_id.find('.'));
  for (rows.with(lineage.suite, lineage.table, shared_with_twins, before); rows.next();) {
    counts.push_back(rows.integer(0));
    if (rows.integer(1) != 0) break;
  }
  return counts;
}

std::vector<PastResult> History::trend(const Lineage& lineage, const std::string& check_id, int64_t before,
                                       int64_t most) const {
  Statement rows = database_.prepare(
      "SELECT scan, status, asserted_rows, failed_rows FROM checks WHERE suite = ? AND lineage = ? AND id = ? AND "
      "scan < ? ORDER BY scan DESC LIMIT ?");
  std::vector<PastResult> past;
  for (rows.with(lineage.suite, lineage.table, check_id, before, most); rows.next();)
    past.push_back({rows.integer(0), status_named(rows.text(1)), rows.count(2), rows.count(3)});
  std::ranges::reverse(past);
  return past;
}

void History::record(Result& result, const std::vector<Entry>& entries, std::optional<int64_t> given_id) {
  begin();
  const int64_t last = single_number(database_, "SELECT max(id) FROM scans");
  if (!given_id && last == INT64_MAX) fail("{} has no scan number left", name_);
  const int64_t id = given_id ? *given_id : last + 1;
  database_.prepare("INSERT INTO scans (id, started_at) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET started_at = ?2")
      .with(id, result.scan.started_at)
      .next();
  Statement insert = database_.prepare("INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  // A scan that could not run the check, or had no rows for it, neither starts nor ends a run of failures.
  Statement since = database_.prepare(R"(
    SELECT min(scan) FROM checks WHERE suite = ?1 AND lineage = ?2 AND id = ?3 AND scan <= ?4 AND status NOT IN ('error', 'no_rows')
    AND scan > coalesce((SELECT max(scan) FROM checks WHERE suite = ?1 AND lineage = ?2 AND id = ?3 AND scan < ?4 AND success
      AND status != 'no_rows'), -1))");
  for (const auto& [lineage, table, extras] : entries) {
    database_.prepare("DELETE FROM checks WHERE suite = ? AND lineage = ? AND scan = ?")
        .with(lineage.suite, lineage.table, id)
        .next();
    database_.prepare("REPLACE INTO scanned_tables VALUES (?, ?, ?, ?, ?, ?, 0, 0)")
        .with(lineage.suite, lineage.table, id, table->name,
              table->error.empty() ? std::optional(table->rows) : std::nullopt, int64_t{result.success})
        .next();
    for (size_t i = 0; i < table->checks.size(); ++i) {
      CheckResult& check = table->checks[i];
      insert
          .with(lineage.suite, lineage.table, check.name, id, static_cast<int64_t>(i), int64_t{extras[i].added},
                check.rule, to_string(check.status), int64_t{check.success}, check.asserted_rows, check.failed_rows,
                extras[i].observed_count, extras[i].id)
          .next();
      check.trend = trend(lineage, extras[i].id, id, kTrendLength);
      if (!check.success && check.status != Status::Error &&
          since.with(lineage.suite, lineage.table, extras[i].id, id).next())
        check.failing_since = since.integer(0);
    }
  }
  since.with();
  commit();
  result.scan.id = id;
}

void History::close_gate(const Lineage& lineage, int64_t scan) {
  database_.prepare("UPDATE scanned_tables SET gate_open = 0 WHERE suite = ? AND lineage = ? AND scan = ?")
      .with(lineage.suite, lineage.table, scan)
      .next();
}

std::vector<PastScan> History::scans(const HistoryFilter& filter, int64_t most) const {
  Statement rows = database_.prepare(format(R"(
    WITH wanted AS (SELECT * FROM scanned_tables WHERE {})
    SELECT s.id, s.started_at, t.accepted, t.gate_open, t.suite, t.lineage, t.name, t.rows,
      (SELECT count(*) FROM checks c WHERE (c.scan, c.suite, c.lineage) = (t.scan, t.suite, t.lineage)
        AND NOT success AND (NOT added OR status = 'failed'))
    FROM scans s JOIN wanted t ON t.scan = s.id
    WHERE s.id IN (SELECT DISTINCT scan FROM wanted ORDER BY scan DESC LIMIT ?6) ORDER BY s.id, t.name)",
                                            kMatchesFilter));
  std::vector<PastScan> found;
  for (with_filter(rows, filter, most); rows.next();) {
    if (found.empty() || found.back().id != rows.integer(0)) found.push_back({rows.integer(0), rows.text(1), true});
    found.back().open &= rows.integer(3) != 0;
    found.back().tables.push_back(
        {{rows.text(4), rows.text(5)}, rows.text(6), rows.count(7).value_or(0), rows.integer(8), rows.integer(2) != 0});
  }
  return found;
}

std::vector<CheckResult> History::trends(const Lineage& lineage, int64_t most) const {
  Statement rows = database_.prepare(R"(
    SELECT name, rule, id FROM checks WHERE suite = ?1 AND lineage = ?2 AND (NOT added OR status = 'failed')
    AND scan = (SELECT max(scan) FROM scanned_tables WHERE suite = ?1 AND lineage = ?2) ORDER BY position)");
  std::vector<CheckResult> checks;
  for (rows.with(lineage.suite, lineage.table); rows.next();) {
    checks.push_back(
        {.name = rows.text(0), .rule = rows.text(1), .trend = trend(lineage, rows.text(2), INT64_MAX, most)});
  }
  return checks;
}

std::vector<std::string> History::accept(int64_t scan, const HistoryFilter& filter) {
  if (!database_.prepare("SELECT 1 FROM scans WHERE id = ?").with(scan).next()) fail("{} has no scan #{}", name_, scan);
  Statement update = database_.prepare(format(
      "UPDATE scanned_tables SET accepted = 1 WHERE {} AND scan = ?6 AND rows > 0 RETURNING name", kMatchesFilter));
  std::vector<std::string> tables;
  for (with_filter(update, filter, scan); update.next();) tables.push_back(update.text(0));
  if (tables.empty()) {
    fail("scan #{} read no rows{}{}, so it cannot be a baseline", scan,
         filter.table.empty() ? "" : " of a table named " + quote(filter.table), filter.suite ? " in this suite" : "");
  }
  std::ranges::sort(tables);
  return tables;
}

}  // namespace sluice
