#include "history/trends.h"

#include <map>
#include <set>
#include <unordered_map>

#include <algorithm>
#include "base/fail.h"
#include "history/present.h"
#include "history/redact.h"
#include "history/table_scan.h"
#include "result/json.h"
#include "result/status.h"
#include "value/batch_name.h"

namespace sluice::history {
namespace {

/// Their ids.
std::set<std::string> checks_with_masked_figures(const Result& result) {
  std::set<std::string> ids;
  for (const TableResult& table : result.tables) {
    for (const CheckResult& check : table.checks) {
      if (check.observed && check.observed->kind == Cell::Kind::Masked) ids.insert(check.id);
    }
  }
  return ids;
}

/// For masks that no scan has applied yet. Only a scan's result tells what its figures were made of.
void hide_figures(const Database& database, int64_t lineage, const MaskedFields& masks,
                  std::vector<CheckResult>& checks) {
  std::map<int64_t, std::set<std::string>> hidden_by_scan;
  for (CheckResult& check : checks) {
    for (PastResult& past : check.trend) {
      if (!past.observed) continue;
      const auto [hidden, is_new] = hidden_by_scan.try_emplace(past.scan_id);
      if (is_new) {
        for (const Row& row :
             database("SELECT json FROM results WHERE lineage = ?1 AND scan = ?2", lineage, past.scan_id))
          hidden->second = checks_with_masked_figures(with_masks(read_result(row.text(0)), masks));
      }
      if (!hidden->second.contains(check.id)) continue;
      past.observed = {Cell::Kind::Masked, std::string(kMasked)};
      past.limits.reset();
    }
  }
}

std::vector<PastResult> last_full_scans(const Database& database, int64_t lineage, int64_t last, int64_t most) {
  std::vector<PastResult> scans;
  for (const Row& row : database(R"(
      SELECT scan, (SELECT started_at FROM scans WHERE id = scan), row_count FROM scanned_tables
      WHERE lineage = ?1 AND scan <= ?2 AND role <= ?3 ORDER BY scan DESC LIMIT ?4)",
                                 lineage, last, Role::StandIn, most))
    scans.push_back({.scan_id = row.number(0), .started_at = row.text(1), .table_rows = row.number_if_any(2)});
  std::ranges::reverse(scans);
  return scans;
}

std::vector<PastResult> last_batches(const Database& database, int64_t lineage, const std::string& before,
                                     int64_t most) {
  std::vector<PastResult> scans;
  for (const Row& row : database(R"(
      SELECT b.scan, (SELECT started_at FROM scans WHERE id = b.scan), row_count, b.name
      FROM batches b JOIN scanned_tables t ON t.lineage = b.lineage AND t.scan = b.scan
      WHERE b.lineage = ?1 AND place < ?2 ORDER BY place DESC LIMIT ?3)",
                                 lineage, before, most)) {
    const std::optional<int64_t> start = batch_named(row.text(3)).start;
    scans.push_back({.scan_id = row.number(0),
                     .started_at = start ? time_text(*start) : row.text(1),
                     .table_rows = row.number_if_any(2),
                     .batch = row.text(3)});
  }
  std::ranges::reverse(scans);
  return scans;
}

}  // namespace

Status check_status_named(const std::string& name) {
  for (const Status status : kStatuses) {
    if (to_string(status) == name) return status;
  }
  return Status::Error;
}

std::vector<PastResult> last_scans(const Database& database, int64_t lineage, int64_t last, int64_t most) {
  const std::optional<Row> row =
      database.first_row("SELECT batch FROM scanned_tables WHERE lineage = ?1 AND scan = ?2", lineage, last);
  // Every place is only digits.
  return row && !row->text(0).empty() ? last_batches(database, lineage, "z", most)
                                      : last_full_scans(database, lineage, last, most);
}

std::vector<PastResult> scans_before(const Database& database, int64_t lineage, int64_t scan,
                                     const std::string& batch) {
  if (batch.empty()) return last_full_scans(database, lineage, scan - 1, kTrendLength);
  return last_batches(database, lineage, place_of_batch(batch), kTrendLength);
}

void add_trends(const Database& database, const Lineage& lineage, const std::vector<PastResult>& scans,
                const MaskedFields& masks, std::vector<CheckResult>& checks) {
  if (scans.empty() || checks.empty()) return;
  std::vector<int64_t> numbers;
  std::map<int64_t, size_t> positions;
  for (const PastResult& scan : scans) {
    positions[scan.scan_id] = numbers.size();
    numbers.push_back(scan.scan_id);
  }

  std::unordered_map<std::string_view, CheckResult*> by_id;
  for (CheckResult& check : checks) by_id[check.id] = &check;
  const std::optional<std::string> only = checks.size() == 1 ? std::optional(checks[0].id) : std::nullopt;
  constexpr std::string_view kSelectChecks = R"(
      SELECT id, scan, status, asserted_rows, failed_rows, observed_kind, observed, lowest, highest FROM checks
      WHERE lineage = ?1 AND scan >= ?2 AND scan <= ?3 AND id = coalesce(?4, id))";
  // Any number of other scans may lie between those of two batches.
  const std::string among = scans[0].batch.empty() ? "" : format(" AND scan IN ({})", sql_list(numbers));
  std::vector<Row> rows = database(std::string(kSelectChecks) + among, lineage.id, positions.begin()->first,
                                   positions.rbegin()->first, only);
  std::erase_if(rows, [&](const Row& row) { return !positions.contains(row.number(1)); });
  std::ranges::sort(rows, {}, [&](const Row& row) { return positions.at(row.number(1)); });
  for (const Row& row : rows) {
    const auto check = by_id.find(row.text(0));
    if (check == by_id.end()) continue;
    PastResult& past = check->second->trend.emplace_back(scans[positions.at(row.number(1))]);
    past.status = check_status_named(row.text(2));
    past.asserted_rows = row.number_if_any(3);
    past.failed_rows = row.number_if_any(4);
    if (row.number_if_any(5)) past.observed = {static_cast<Cell::Kind>(row.number(5)), row.text(6)};
    if (row.text_if_any(7)) past.limits = {row.text(7), row.text(8)};
  }
  const MaskedFields unapplied = masks.beyond(lineage.masks);
  if (!unapplied.empty()) hide_figures(database, lineage.id, unapplied, checks);
}

void hide_in_trends(const Database& database, int64_t lineage, int64_t scan, const Result& stored) {
  for (const std::string& id : checks_with_masked_figures(stored)) {
    database(R"(UPDATE checks SET observed_kind = ?4, observed = ?5, lowest = NULL, highest = NULL
                WHERE lineage = ?1 AND scan = ?2 AND id = ?3)",
             lineage, scan, id, Cell::Kind::Masked, kMasked);
  }
}

}  // namespace sluice::history
