#include "history/history.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "base/assert.h"
#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/os/file_system.h"
#include "base/text.h"
#include "history/schema.h"
#include "result/status.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kTrendLength = 20;

/// A name that this version does not know is read as an error.
Status status_named(const std::string& name) {
  for (const Status status : kStatuses) {
    if (to_string(status) == name) return status;
  }
  return Status::Error;
}

/// The tables that a HistoryFilter matches, with its parts as the first five parameters.
constexpr std::string_view kMatchesFilter =
    "(NOT ?1 OR suite = ?2 OR (from_version_1 AND ?3 AND suite = ?4)) AND ?5 IN ('', name)";

/// `sixth` is the statement's own parameter.
void bind_filter(Statement& statement, const HistoryFilter& filter, int64_t sixth) {
  statement.with(int64_t{filter.suite.has_value()}, filter.suite.value_or(""), int64_t{filter.old_suite.has_value()},
                 filter.old_suite.value_or(""), filter.table, sixth);
}

/// A `.gitignore` that is there stays. The history works without one, so a failure is not reported.
void keep_out_of_git(const fs::path& folder) {
  const os::Opened opened = os::file_system().open(folder / ".gitignore", O_WRONLY | O_CREAT | O_EXCL);
  if (opened.problem) return;
  const Descriptor file(opened.fd, ".gitignore");
  [[maybe_unused]] const std::error_code ignored = os::file_system().write(file.fd(), "*\n");
}

/// As SQLite must be given it, since it has meanings of its own for `:memory:` and `file:`.
std::string as_plain_file(const std::string& path) { return path.starts_with('/') ? path : "./" + path; }

}  // namespace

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
  if (!folder.empty()) {
    const std::error_code problem = os::file_system().create_folders(folder);
    if (problem) fail("the history {}: cannot create its folder: {}", path, problem.message());
  }
  if (folder.filename() == ".sluice") keep_out_of_git(folder);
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
  rows.with(lineage.suite, lineage.table, shared_with_twins, before);
  while (rows.next()) {
    counts.push_back(rows.integer(0));
    const bool accepted = rows.integer(1) != 0;
    if (accepted) break;
  }
  return counts;
}

std::vector<PastResult> History::trend(const Lineage& lineage, const std::string& check_id, int64_t before,
                                       int64_t most) const {
  Statement rows = database_.prepare(
      "SELECT scan, status, asserted_rows, failed_rows FROM checks WHERE suite = ? AND lineage = ? AND id = ? AND "
      "scan < ? ORDER BY scan DESC LIMIT ?");
  std::vector<PastResult> past;
  rows.with(lineage.suite, lineage.table, check_id, before, most);
  while (rows.next()) past.push_back({rows.integer(0), status_named(rows.text(1)), rows.count(2), rows.count(3)});
  std::ranges::reverse(past);
  return past;
}

RecordedScan History::record(const NewScan& scan) {
  begin();
  const int64_t last = single_number(database_, "SELECT max(id) FROM scans");
  if (!scan.id && last == INT64_MAX) fail("{} has no scan number left", name_);
  RecordedScan recorded{.id = scan.id ? *scan.id : last + 1};
  database_.prepare("INSERT INTO scans (id, started_at) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET started_at = ?2")
      .with(recorded.id, scan.started_at)
      .next();
  for (const Entry& entry : scan.entries) {
    SLUICE_ASSERT(entry.checks.size() == entry.table->checks.size());
    store_table(entry, recorded.id, scan.gate_open);
    recorded.tables.push_back(past_of(entry, recorded.id));
  }
  commit();
  return recorded;
}

void History::store_table(const Entry& entry, int64_t scan, bool gate_open) {
  const Lineage& lineage = entry.lineage;
  const TableResult& table = *entry.table;
  const std::optional<uint64_t> rows = table.error.empty() ? std::optional(table.rows) : std::nullopt;
  database_.prepare("DELETE FROM checks WHERE suite = ? AND lineage = ? AND scan = ?")
      .with(lineage.suite, lineage.table, scan)
      .next();
  Statement replace = database_.prepare(
      "REPLACE INTO scanned_tables (suite, lineage, scan, name, rows, gate_open) VALUES (?, ?, ?, ?, ?, ?)");
  replace.with(lineage.suite, lineage.table, scan, table.name, rows, int64_t{gate_open}).next();
  Statement insert = database_.prepare(R"(
    INSERT INTO checks (suite, lineage, scan, position, id, added, observed_count,
                        name, rule, status, success, asserted_rows, failed_rows)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))");
  for (size_t i = 0; i < table.checks.size(); ++i) {
    const Entry::Check& extra = entry.checks[i];
    const CheckResult& check = table.checks[i];
    insert.with(lineage.suite, lineage.table, scan, static_cast<int64_t>(i), extra.id, int64_t{extra.added},
                extra.observed_count, check.name, check.rule, to_string(check.status), int64_t{check.success},
                check.asserted_rows, check.failed_rows);
    insert.next();
  }
}

std::vector<RecordedScan::OfCheck> History::past_of(const Entry& entry, int64_t scan) const {
  // A scan that could not run the check, or had no rows for it, neither starts nor ends a run of failures.
  Statement first_failure = database_.prepare(R"(
    SELECT min(scan) FROM checks
    WHERE suite = ?1 AND lineage = ?2 AND id = ?3 AND scan <= ?4 AND status NOT IN ('error', 'no_rows')
      AND scan > coalesce((
        SELECT max(scan) FROM checks
        WHERE suite = ?1 AND lineage = ?2 AND id = ?3 AND scan < ?4 AND success AND status != 'no_rows'), -1))");
  std::vector<RecordedScan::OfCheck> past(entry.checks.size());
  for (size_t i = 0; i < entry.checks.size(); ++i) {
    const std::string& check_id = entry.checks[i].id;
    const CheckResult& check = entry.table->checks[i];
    past[i].trend = trend(entry.lineage, check_id, scan, kTrendLength);
    const bool is_failing = !check.success && check.status != Status::Error;
    if (!is_failing) continue;
    first_failure.with(entry.lineage.suite, entry.lineage.table, check_id, scan);
    if (first_failure.next()) past[i].failing_since = first_failure.integer(0);
  }
  return past;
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
  bind_filter(rows, filter, most);
  while (rows.next()) {
    const int64_t id = rows.integer(0);
    if (found.empty() || found.back().id != id) found.push_back({.id = id, .started_at = rows.text(1), .open = true});
    PastScan& scan = found.back();
    const bool gate_open = rows.integer(3) != 0;
    if (!gate_open) scan.open = false;
    scan.tables.push_back({.lineage = {rows.text(4), rows.text(5)},
                           .name = rows.text(6),
                           .rows = rows.count(7).value_or(0),
                           .failed_checks = rows.integer(8),
                           .accepted = rows.integer(2) != 0});
  }
  return found;
}

std::vector<CheckResult> History::trends(const Lineage& lineage, int64_t most) const {
  Statement rows = database_.prepare(R"(
    SELECT name, rule, id FROM checks WHERE suite = ?1 AND lineage = ?2 AND (NOT added OR status = 'failed')
    AND scan = (SELECT max(scan) FROM scanned_tables WHERE suite = ?1 AND lineage = ?2) ORDER BY position)");
  std::vector<CheckResult> checks;
  rows.with(lineage.suite, lineage.table);
  while (rows.next()) {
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
  bind_filter(update, filter, scan);
  while (update.next()) tables.push_back(update.text(0));
  if (tables.empty()) {
    fail("scan #{} read no rows{}{}, so it cannot be a baseline", scan,
         filter.table.empty() ? "" : " of a table named " + quote(filter.table), filter.suite ? " in this suite" : "");
  }
  std::ranges::sort(tables);
  return tables;
}

}  // namespace sluice
