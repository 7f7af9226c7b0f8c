#include "server/past/tables.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/assert.h"
#include "base/fail.h"
#include "history/batches.h"
#include "history/scans.h"
#include "server/past/known_tables.h"

namespace sluice::server {
namespace {

using history::Database;
using history::Role;
using history::Row;

/// A table that was only looked in is recorded only if something was wrong with it, so that counts too.
std::vector<TableInScan> last_scans(const Database& database, int64_t lineage, int64_t most) {
  static const std::string select =
      format("SELECT {} FROM scanned_tables t JOIN scans s ON s.id = t.scan WHERE t.lineage = ?1", kTableInScan);
  static const std::string other_than_role = select + " AND t.role <> ?2 ORDER BY t.scan DESC LIMIT ?3";
  std::vector<Row> rows = database(other_than_role, lineage, Role::StandIn, most);
  if (rows.empty()) rows = database(other_than_role, lineage, Role::Run, most);
  std::vector<TableInScan> scans;
  for (const Row& row : rows) scans.push_back(table_in_scan(row));
  std::ranges::reverse(scans);
  return scans;
}

/// A failure stands until the next run, even if `--scan-id` gave it a lower number than an earlier pass.
void end_with_last_run(const Database& database, const history::Lineage& lineage, std::vector<TableInScan>& scans) {
  if (scans.empty() || lineage.last_recorded >= scans.back().scan || scans.back().gate != Gate::Open) return;
  const std::optional<Row> row =
      database.first_row(format("SELECT {} FROM scanned_tables t JOIN scans s ON s.id = t.scan WHERE t.lineage = ?1 "
                                "AND t.scan = ?2 AND t.role = ?3",
                                kTableInScan),
                         lineage.id, lineage.last_recorded, Role::Checked);
  if (!row || table_in_scan(*row).gate == Gate::Open) return;
  std::erase_if(scans, [&](const TableInScan& scan) { return scan.scan == lineage.last_recorded; });
  scans.push_back(table_in_scan(*row));
}

/// The last scan's report is read only for what neither the suite nor the counts tell.
void add_labels_and_hold(const Visit& visit, const KnownTable& table, TableState& state) {
  if (table.served) {
    state.owner = table.served->owner;
    state.tags = table.served->tags;
  }
  if (!table.lineage || state.scans.empty()) return;
  const TableInScan& last = state.scans.back();
  if (table.served && last.gate == Gate::Open && !last.was_held_back) return;
  const std::shared_ptr<const Result> stored =
      history::shared_result(visit.database, *table.lineage, last.scan, visit.reader);
  if (!stored || stored->tables.empty()) return;
  state.held_back_by = stored->tables[0].held_back_by;
  if (table.served) return;
  state.owner = stored->tables[0].owner;
  state.tags = stored->tables[0].tags;
}

/// The gate that a batch would give its table.
Gate gate_of_batch(const history::KnownBatch& batch) {
  switch (batch.standing.state) {
    case BatchStanding::State::Published:
    case BatchStanding::State::Passed:
    case BatchStanding::State::Skipped:
      return Gate::Open;
    case BatchStanding::State::Absent:
      return batch.gate_was_open ? Gate::Open : Gate::Closed;
    case BatchStanding::State::Failed:
      return Gate::Closed;
    case BatchStanding::State::Error:
      return Gate::Error;
  }
  unreachable();
}

/// A batch that fails closes the gate until it is mended or skipped, whatever has been scanned since.
void add_batches(const Database& database, const KnownTable& table, TableState& state) {
  if (!table.lineage || state.scans.empty()) return;
  const TableInScan& last = state.scans.back();
  if (table.served ? !table.served->has_batches : last.batch.empty()) return;
  Gate worst = Gate::Open;
  bool last_is_of_a_batch = false;
  for (const history::KnownBatch& batch : history::batches_of(database, table.lineage->id)) {
    state.batches.push_back(batch.standing);
    last_is_of_a_batch |= batch.standing.scan == last.scan;
    const Gate gate = gate_of_batch(batch);
    if (gate == Gate::Open) continue;
    state.failing_batches.push_back(batch.standing);
    if (worst != Gate::Error) worst = gate;
  }
  if (last_is_of_a_batch || (worst != Gate::Open && state.gate != Gate::Error)) state.gate = worst;
}

/// A run that finds nothing new records no scan, so only its job tells that an earlier failure is over.
bool has_run_well_since(const Database& database, const TableKey& table, int64_t failed_run) {
  return database
      .first_row(
          "SELECT 1 FROM jobs WHERE suite = ?1 AND env = ?2 AND status = 'done' AND id > ?3 "
          "AND table_name IN ('', ?4) LIMIT 1",
          table.suite, table.env, failed_run, table.name)
      .has_value();
}

/// What the states of all tables are made of, besides their own scans.
class Surroundings {
 public:
  explicit Surroundings(const Visit& visit) : visit_(visit) {
    const Database& database = visit.database;
    for (const Row& row : database(R"(
        SELECT lineage, CAST(sum(anomalies) AS BIGINT) FROM anomaly_groups
        WHERE status IN ('active', 'acknowledged') GROUP BY 1)")) {
      open_anomalies_[row.number(0)] = row.number(1);
    }
    // Nothing tells which tables a command was for, so its failure is that of all.
    for (const Row& row : database(R"(
        SELECT suite, env, (SELECT scan FROM scanned_tables WHERE lineage = l.id
          AND NOT EXISTS (SELECT 1 FROM jobs WHERE recorded_as = scan) ORDER BY scan DESC LIMIT 1)
        FROM lineages l WHERE kind = ?1)",
                                   history::LineageKey::Kind::Run)) {
      note_failed_run({row.text(0), row.text(1), ""}, row.number(2));
    }
    // SQLite uses a partial index only for a query that repeats its condition.
    for (const Row& row : database("SELECT suite, env, table_name, max(coalesce(recorded_as, id)) FROM jobs WHERE "
                                   "status <> 'done' AND status = 'failed' GROUP BY 1, 2, 3")) {
      note_failed_run({row.text(0), row.text(1), row.text(2)}, row.number(3));
    }
  }

  [[nodiscard]] TableState state_of(const KnownTable& table, int64_t most_scans) const {
    TableState state{.key = table.key,
                     .is_served = table.served.has_value(),
                     .can_be_scanned = table.served && table.served->has_source && table.served->is_enabled};
    int64_t last_scan = 0;
    if (table.lineage) {
      state.scans = last_scans(visit_.database, table.lineage->id, most_scans);
      last_scan = state.scans.empty() ? 0 : state.scans.back().scan;
      end_with_last_run(visit_.database, *table.lineage, state.scans);
      if (open_anomalies_.contains(table.lineage->id)) state.open_anomalies = open_anomalies_.at(table.lineage->id);
    }
    if (!state.scans.empty()) state.gate = state.scans.back().gate;
    add_batches(visit_.database, table, state);
    int64_t failed_run = std::max(last_failed_run(table.key), last_failed_run({table.key.suite, table.key.env, ""}));
    if (failed_run >= last_scan && !state.batches.empty() && has_run_well_since(visit_.database, table.key, failed_run))
      failed_run = 0;
    if (failed_run > 0 && failed_run >= last_scan) state.gate = Gate::Error;
    if (failed_run > last_scan) state.failed_run = failed_run;
    add_labels_and_hold(visit_, table, state);
    return state;
  }

 private:
  void note_failed_run(const TableKey& key, int64_t scan) { failed_runs_[key] = std::max(failed_runs_[key], scan); }

  [[nodiscard]] int64_t last_failed_run(const TableKey& key) const {
    return failed_runs_.contains(key) ? failed_runs_.at(key) : 0;
  }

  const Visit& visit_;
  std::map<int64_t, uint64_t> open_anomalies_;
  /// An empty name is for all of a suite's tables.
  std::map<TableKey, int64_t> failed_runs_;
};

int urgency_of(const TableState& table) {
  switch (table.gate) {
    case Gate::Error:
      return 4;
    case Gate::Closed:
      return 3;
    case Gate::Open:
      return table.scans.back().failed_checks > 0 ? 2 : 1;
    case Gate::Unscanned:
      return 0;
  }
  unreachable();
}

/// Without its anomalies, which may be many.
TableResult last_result(const Visit& visit, const history::Lineage& lineage, int64_t scan) {
  const std::shared_ptr<const Result> stored = history::shared_result(visit.database, lineage, scan, visit.reader);
  if (!stored || stored->tables.empty())
    return {.name = lineage.name, .checks = history::counted_checks(visit.database, lineage.id, scan)};
  const TableResult& table = stored->tables[0];
  return {.name = table.name,
          .source = table.source,
          .rows = table.rows,
          .error = table.error,
          .notes = table.notes,
          .checks = table.checks,
          .published_rows = table.published_rows,
          .quarantined_rows = table.quarantined_rows};
}

/// With their trends. A scan that only looked in the table has only the guard that failed, and that of an absent batch
/// only `expect_every`, so the others are those of the last scan that checked its rows.
std::vector<CheckResult> last_checks(const Visit& visit, const history::Lineage& lineage, int64_t scan,
                                     std::vector<CheckResult> checks, int64_t most_scans) {
  const int64_t checked = visit.database.number(
      "SELECT scan FROM scanned_tables WHERE lineage = ?1 AND (scan = ?2 AND role <= ?3 OR role = ?4) AND scan <= ?2 "
      "AND batch NOT IN (SELECT name FROM batches WHERE lineage = ?1 AND is_absent = 1) "
      "ORDER BY scan DESC LIMIT 1",
      lineage.id, scan, Role::StandIn, Role::Checked);
  if (checked != scan && checked > 0) {
    for (CheckResult& check : last_result(visit, lineage, checked).checks) {
      if (std::ranges::count(checks, check.id, &CheckResult::id) == 0) checks.push_back(std::move(check));
    }
  }
  history::add_trends_up_to(visit.database, lineage, scan, most_scans, visit.reader, checks);
  return checks;
}

}  // namespace

std::string_view to_string(Gate gate) {
  switch (gate) {
    case Gate::Error:
      return "error";
    case Gate::Closed:
      return "closed";
    case Gate::Open:
      return "open";
    case Gate::Unscanned:
      return "unscanned";
  }
  unreachable();
}

std::vector<TableState> list_tables(const Workspace& workspace, int64_t most_scans) {
  std::vector<TableState> states = workspace.read([&](const Visit& visit) {
    const Surroundings surroundings(visit);
    std::vector<TableState> found;
    for (const KnownTable& table : known_tables(workspace, visit.database))
      found.push_back(surroundings.state_of(table, most_scans));
    return found;
  });
  // Such a table was only ever looked in.
  std::erase_if(states, [](const TableState& state) { return !state.is_served && state.scans.empty(); });
  std::ranges::stable_sort(states, std::greater(),
                           [](const TableState& state) { return std::tuple(urgency_of(state), state.is_served); });
  return states;
}

TableOverTime table_over_time(const Workspace& workspace, const TableKey& key, int64_t most_scans) {
  return workspace.read([&](const Visit& visit) {
    const KnownTable known = known_table(workspace, visit.database, key);
    TableOverTime table{.state = Surroundings(visit).state_of(known, most_scans)};
    if (!known.lineage || table.state.scans.empty()) return table;
    const int64_t scan = table.state.scans.back().scan;
    table.last = last_result(visit, *known.lineage, scan);
    const std::string key_in_suite = known.served ? key_of_table(*known.served) : known.lineage->key.table;
    for (CheckResult& check :
         last_checks(visit, *known.lineage, scan, std::exchange(table.last.checks, {}), most_scans))
      table.checks.push_back({workspace.check_handle(key_in_suite, check.id), std::move(check)});
    return table;
  });
}

TableKey table_key(const Workspace& workspace, const std::string& name, const std::optional<std::string>& suite,
                   const std::optional<std::string>& env) {
  return {suite.value_or(workspace.suite_key()), env.value_or(workspace.options().env), name};
}

}  // namespace sluice::server
