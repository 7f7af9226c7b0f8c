#include "history/scans.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/assert.h"
#include "base/fail.h"
#include "history/batches.h"
#include "history/trends.h"
#include "value/batch_name.h"

namespace sluice::history {
namespace {

/// A scan that could not run the check, or had no rows for it, neither starts nor ends a run of failures. Nor does a
/// sample do so for the source.
int64_t start_of_failures(const Database& database, int64_t lineage, const std::string& check_id, int64_t scan,
                          bool is_of_source) {
  constexpr std::string_view kLast = R"(
    SELECT failing_since FROM checks
    WHERE lineage = ?1 AND id = ?2 AND scan < ?3 AND in_source = ?4 AND status NOT IN ('error', 'no_rows')
    ORDER BY scan DESC LIMIT 1)";
  std::optional<Row> last = database.first_row(kLast, lineage, check_id, scan, is_of_source);
  if (!last && !is_of_source) last = database.first_row(kLast, lineage, check_id, scan, true);
  return last ? last->number_if_any(0).value_or(scan) : scan;
}

/// Each batch has a run of its own.
int64_t start_of_failures_in_batch(const Database& database, int64_t lineage, const std::string& check_id, int64_t scan,
                                   const std::string& batch) {
  const std::optional<Row> last = database.first_row(R"(
    SELECT failing_since FROM checks
    WHERE lineage = ?1 AND id = ?2 AND scan = (SELECT scan FROM batches WHERE lineage = ?1 AND place = ?3))",
                                                     lineage, check_id, place_of_batch(batch));
  return last ? std::min(last->number_if_any(0).value_or(scan), scan) : scan;
}

/// The baselines that a waived figure stays out of. An empty key is that of the table's rows.
std::set<std::string> waived_baselines(const TableScan& table) {
  std::set<std::string> keys;
  for (size_t i = 0; i < table.checks.size(); ++i) {
    const CheckResult& check = table.result.checks[i];
    if (check.status == Status::Waived) keys.insert(table.checks[i].counts_all_rows ? "" : baseline_key(check.id));
  }
  return keys;
}

Outcome outcome_of(const TableResult& table, const Result& run) {
  const auto could_not_run = [](const CheckResult& check) {
    return check.status == Status::Error && check.explained_by.empty();
  };
  if (!run.error.empty() || !table.error.empty() || std::ranges::any_of(table.checks, could_not_run))
    return Outcome::Error;
  const auto closes_gate = [](const CheckResult& check) {
    return check.status == Status::Failed || check.status == Status::Error;
  };
  return std::ranges::any_of(table.checks, closes_gate) ? Outcome::Failed : Outcome::Passed;
}

template <typename Whole, typename Part>
std::optional<Part> part_of(const std::optional<Whole>& whole, Part Whole::* part) {
  return whole ? std::optional((*whole).*part) : std::nullopt;
}

constexpr std::string_view kSelectTables =
    "SELECT lineage, scan, role, name, row_count, failed_checks, gate_open, standing, batch FROM scanned_tables";

ScannedTable table_in(const Row& row, Lineage lineage) {
  return {.lineage = std::move(lineage),
          .scan = row.number(1),
          .role = static_cast<Role>(row.number(2)),
          .name = row.text(3),
          .rows = static_cast<uint64_t>(row.number(4)),
          .was_read = row.number_if_any(4).has_value(),
          .failed_checks = row.number(5),
          .gate_open = row.truth(6),
          .standing = static_cast<Standing>(row.number(7)),
          .batch = row.text(8)};
}

/// The scope's tables in the last `most` scans that have one, by scan.
std::map<int64_t, std::vector<ScannedTable>> last_tables(const Database& database, const Scope& scope, int64_t most) {
  const std::string sql =
      format("{} WHERE lineage = ?1 AND ?2 IN ('', name) ORDER BY scan DESC LIMIT ?3", kSelectTables);
  std::map<int64_t, std::vector<ScannedTable>> by_scan;
  for (const Lineage& lineage : lineages_of_suites(database, scope)) {
    const bool has_one_name = lineage.key.table == lineage.name;
    if (has_one_name && !scope.table.empty() && lineage.name != scope.table) continue;
    for (const Row& row : database(sql, lineage.id, scope.table, most))
      by_scan[row.number(1)].push_back(table_in(row, lineage));
  }
  while (std::ssize(by_scan) > most) by_scan.erase(by_scan.begin());
  return by_scan;
}

PastScans::Trends trends_of(const Database& database, const Lineage& lineage, const std::string& name, int64_t most) {
  const int64_t last = database.number("SELECT max(scan) FROM checks WHERE lineage = ?1", lineage.id);
  std::vector<CheckResult> checks = counted_checks(database, lineage.id, last);
  add_trends(database, lineage, last_scans(database, lineage.id, last, most), {}, checks);
  // Its reader's masks are not known here.
  for (CheckResult& check : checks) {
    for (PastResult& past : check.trend) {
      past.observed.reset();
      past.limits.reset();
    }
  }
  return {lineage.key.suite, name, std::move(checks)};
}

void note_last_scan(const Database& database, int64_t lineage, int64_t scan, const TableScan& table, bool gate_open) {
  if (!table.batch.empty()) note_scan_of_batch(database, lineage, scan, table, gate_open);
  database("UPDATE lineages SET last_recorded = ?2 WHERE id = ?1", lineage, scan);
}

}  // namespace

int64_t add_scan(const Database& database, std::optional<int64_t> id, const std::string& started_at) {
  const int64_t scan = id ? *id : database.next_id("scans");
  database("INSERT INTO scans VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET started_at = ?2", scan, started_at);
  return scan;
}

void require_scan(const Database& database, int64_t scan) {
  if (!database.first_row("SELECT 1 FROM scans WHERE id = ?1", scan)) fail("{} has no scan #{}", database.name(), scan);
}

void add_trends_up_to(const Database& database, const Lineage& lineage, int64_t last, int64_t most,
                      const Reader& reader, std::vector<CheckResult>& checks) {
  add_trends(database, lineage, last_scans(database, lineage.id, last, most),
             reader.masks_of(lineage).value_or(MaskedFields()), checks);
}

void add_past(const Database& database, const Lineage& lineage, int64_t scan, TableScan& table) {
  if (table.role == Role::LookedIn) return;
  add_trends(database, lineage, scans_before(database, lineage.id, scan, table.batch), table.masks,
             table.result.checks);
  for (CheckResult& check : table.result.checks) {
    const bool is_failing = !check.success && check.status != Status::Error;
    if (!is_failing) continue;
    check.failing_since = table.batch.empty()
                              ? start_of_failures(database, lineage.id, check.id, scan, table.is_of_source)
                              : start_of_failures_in_batch(database, lineage.id, check.id, scan, table.batch);
  }
}

void store_counts(const Database& database, int64_t lineage, int64_t scan, size_t position, const TableScan& table,
                  const Result& run) {
  const TableResult& result = table.result;
  const bool gate_open = run.error.empty() && result.success.value_or(run.success);
  SLUICE_ASSERT(table.checks.size() == result.checks.size());
  database("DELETE FROM checks WHERE lineage = ?1 AND scan = ?2", lineage, scan);
  database("DELETE FROM scanned_tables WHERE lineage = ?1 AND scan = ?2", lineage, scan);
  const bool was_checked = is_checked(table.role);
  const std::set<std::string> waived = waived_baselines(table);
  const auto standing_of = [&](const std::string& key, uint64_t count) {
    if (was_accepted_in_batch(database, lineage, table, key, count)) return Standing::Accepted;
    const bool counts = was_checked && gate_open && result.rows > 0 && !waived.contains(key);
    return counts && !repeats_baseline(database, lineage, scan, table, key, count) ? Standing::Passed : Standing::None;
  };

  int64_t failed_checks = 0;
  for (size_t i = 0; i < table.checks.size(); ++i) {
    const CheckResult& check = result.checks[i];
    const TableScan::Check& more = table.checks[i];
    if (more.is_listed && !check.success) ++failed_checks;
    if (!was_checked) continue;
    const bool has_own_baseline = more.observed_count && !more.counts_all_rows;
    const std::optional<std::string> key = has_own_baseline ? std::optional(baseline_key(check.id)) : std::nullopt;
    database(R"(INSERT INTO checks VALUES
                (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20))",
             lineage, scan, i, check.id, check.name, check.rule, more.is_listed, to_string(check.status), check.success,
             check.asserted_rows, check.failed_rows, check.failing_since, key, more.observed_count,
             key ? standing_of(*key, more.observed_count.value_or(0)) : Standing::None, table.is_of_source,
             part_of(check.observed, &Cell::kind), part_of(check.observed, &Cell::text),
             part_of(check.limits, &Limits::lowest), part_of(check.limits, &Limits::highest));
  }
  const std::optional<uint64_t> rows = result.error.empty() ? std::optional(result.rows) : std::nullopt;
  database("INSERT INTO scanned_tables VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)", lineage,
           scan, position, table.role, result.name, rows, failed_checks, gate_open, standing_of("", result.rows),
           outcome_of(result, run), !run.error.empty(), table.bytes, table.by_service, table.batch);
  if (table.role == Role::Checked) note_last_scan(database, lineage, scan, table, gate_open);
}

std::vector<ScannedTable> tables_of_scan(const Database& database, int64_t scan, const Scope& scope) {
  std::vector<ScannedTable> tables;
  for (const Row& row : database(format("{} WHERE scan = ?1 ORDER BY position, lineage", kSelectTables), scan)) {
    ScannedTable table = table_in(row, lineage_numbered(database, row.number(0)));
    const bool has_name = scope.table.empty() || table.name == scope.table;
    if (has_name && scope.has_suite_of(table.lineage)) tables.push_back(std::move(table));
  }
  return tables;
}

std::optional<int64_t> last_scan(const Database& database, const Scope& scope) {
  const auto last = last_tables(database, scope, 1);
  if (last.empty()) return std::nullopt;
  return last.begin()->first;
}

PastScans past_scans(const Database& database, const Scope& scope, int64_t most) {
  PastScans past;
  std::map<std::pair<std::string, std::string>, ScannedTable> latest;
  for (auto& [id, tables] : last_tables(database, scope, std::max<int64_t>(most, 0))) {
    PastScans::Scan& scan = past.scans.emplace_back(id);
    for (const Row& row : database("SELECT started_at FROM scans WHERE id = ?1", id)) scan.started_at = row.text(0);
    scan.success = std::ranges::all_of(tables, &ScannedTable::gate_open);
    std::ranges::stable_sort(tables, {}, &ScannedTable::name);
    for (const ScannedTable& table : tables) {
      if (!is_checked(table.role)) continue;
      scan.tables.push_back({table.name, table.rows, table.failed_checks, table.standing == Standing::Accepted,
                             table.gate_open, table.batch});
      latest[{table.lineage.key.suite, table.lineage.key.table}] = table;
    }
  }
  for (const auto& [key, table] : latest) past.trends.push_back(trends_of(database, table.lineage, table.name, most));
  return past;
}

std::vector<CheckResult> counted_checks(const Database& database, int64_t lineage, int64_t scan) {
  std::vector<CheckResult> checks;
  for (const Row& row : database(R"(
      SELECT name, rule, status, success, asserted_rows, failed_rows, observed_count, failing_since, id FROM checks
      WHERE lineage = ?1 AND scan = ?2 AND is_listed = 1 ORDER BY position)",
                                 lineage, scan)) {
    CheckResult check{.name = row.text(0),
                      .rule = row.text(1),
                      .status = check_status_named(row.text(2)),
                      .success = row.truth(3),
                      .asserted_rows = row.number_if_any(4),
                      .failed_rows = row.number_if_any(5),
                      .failing_since = row.number_if_any(7),
                      .id = row.text(8)};
    if (row.number_if_any(6)) check.observed = {Cell::Kind::Number, std::to_string(row.number(6))};
    checks.push_back(std::move(check));
  }
  return checks;
}

}  // namespace sluice::history
