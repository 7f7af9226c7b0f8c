#include "history/baselines.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "history/batches.h"
#include "history/scans.h"
#include "history/snapshots.h"
#include "value/batch_name.h"

namespace sluice::history {
namespace {

/// Each row is a count and its Standing, the latest first.
std::vector<uint64_t> counts_back_to_accepted(const std::vector<Row>& rows) {
  std::vector<uint64_t> counts;
  for (const Row& row : rows) {
    counts.push_back(row.number(0));
    if (static_cast<Standing>(row.number(1)) == Standing::Accepted) break;
  }
  return counts;
}

/// Such rows, for the last batches up to this one. Each also has its place.
std::vector<Row> counts_of_batches(const Database& database, int64_t lineage, const std::string& key,
                                   const std::string& batch) {
  constexpr std::string_view kOfTable = R"(
    SELECT row_count, standing, place FROM batches b JOIN scanned_tables t ON t.lineage = b.lineage AND t.scan = b.scan
    WHERE b.lineage = ?1 AND place <= ?2 AND reason IS NULL AND standing > CASE WHEN place = ?2 THEN 1 ELSE 0 END
    ORDER BY place DESC LIMIT 10)";
  constexpr std::string_view kOfCheck = R"(
    SELECT max(observed_count), max(standing), place FROM batches b JOIN checks c ON c.lineage = b.lineage AND c.scan = b.scan
    WHERE b.lineage = ?1 AND place <= ?2 AND reason IS NULL AND standing > CASE WHEN place = ?2 THEN 1 ELSE 0 END
      AND baseline_key = ?3
    GROUP BY place ORDER BY place DESC LIMIT 10)";
  const std::string place = place_of_batch(batch);
  return key.empty() ? database(kOfTable, lineage, place) : database(kOfCheck, lineage, place, key);
}

/// A batch that is not done is scanned again by each run, and only its last scan is in any baseline.
int64_t last_scan_of_same_batch(const Database& database, const ScannedTable& table) {
  if (table.batch.empty() || table.role != Role::Checked) return table.scan;
  const BatchStanding last = find_batch(database, table.lineage.id, table.batch).value().standing;
  if (last.rows != table.rows)
    fail("the batch {} has changed since scan #{}; accept its last scan, #{}", table.batch, table.scan,
         last.scan.value_or(0));
  return last.scan.value_or(table.scan);
}

}  // namespace

std::string baseline_key(const std::string& check_id) { return check_id.substr(0, check_id.find('.')); }

std::vector<uint64_t> baseline(const Database& database, int64_t lineage, const std::string& check_id, int64_t before) {
  constexpr std::string_view kOfTable = R"(
    SELECT row_count, standing FROM scanned_tables WHERE lineage = ?1 AND scan < ?2 AND standing > 0
    ORDER BY scan DESC LIMIT 10)";
  constexpr std::string_view kOfCheck = R"(
    SELECT max(observed_count), max(standing) FROM checks
    WHERE lineage = ?1 AND scan < ?2 AND baseline_key = ?3 AND standing > 0 GROUP BY scan ORDER BY scan DESC LIMIT 10)";
  return counts_back_to_accepted(check_id.empty() ? database(kOfTable, lineage, before)
                                                  : database(kOfCheck, lineage, before, baseline_key(check_id)));
}

std::vector<uint64_t> baseline_of_batch(const Database& database, int64_t lineage, const std::string& check_id,
                                        const std::string& batch) {
  return counts_back_to_accepted(counts_of_batches(database, lineage, baseline_key(check_id), batch));
}

bool was_accepted_in_batch(const Database& database, int64_t lineage, const TableScan& table, const std::string& key,
                           uint64_t count) {
  if (table.batch.empty()) return false;
  const std::vector<Row> rows = counts_of_batches(database, lineage, key, table.batch);
  return !rows.empty() && rows[0].text(2) == place_of_batch(table.batch) && rows[0].values[0] == sql_value(count);
}

bool repeats_baseline(const Database& database, int64_t lineage, int64_t scan, const TableScan& table,
                      const std::string& key, uint64_t count) {
  if (!table.batch.empty()) return false;
  constexpr std::string_view kOfTable = R"(
    SELECT row_count, row_count, bytes, by_service FROM scanned_tables WHERE lineage = ?1 AND scan < ?2 AND standing > 0
    ORDER BY scan DESC LIMIT 1)";
  constexpr std::string_view kOfCheck = R"(
    SELECT observed_count, row_count, bytes, by_service
    FROM (SELECT scan, observed_count FROM checks WHERE lineage = ?1 AND scan < ?2 AND baseline_key = ?3 AND standing > 0
          ORDER BY scan DESC LIMIT 1) member
      JOIN scanned_tables t ON t.lineage = ?1 AND t.scan = member.scan)";
  const std::optional<Row> last =
      key.empty() ? database.first_row(kOfTable, lineage, scan) : database.first_row(kOfCheck, lineage, scan, key);
  if (!last) return false;
  const bool is_same = last->values[0] == sql_value(count) && last->values[1] == sql_value(table.result.rows) &&
                       last->values[2] == sql_value(table.bytes);
  return is_same && (table.by_service || last->truth(3));
}

std::vector<std::string> accept(const Database& database, int64_t scan, const Scope& scope) {
  require_scan(database, scan);
  std::vector<std::string> names;
  for (const ScannedTable& table : tables_of_scan(database, scan, scope)) {
    if (!is_checked(table.role) || table.rows == 0) continue;
    const int64_t accepted = last_scan_of_same_batch(database, table);
    accept_snapshots(database, table.lineage.id, accepted);
    database("UPDATE scanned_tables SET standing = ?3 WHERE lineage = ?1 AND scan = ?2", table.lineage.id, accepted,
             Standing::Accepted);
    database("UPDATE checks SET standing = ?3 WHERE lineage = ?1 AND scan = ?2 AND observed_count IS NOT NULL",
             table.lineage.id, accepted, Standing::Accepted);
    names.push_back(table.name);
  }
  if (names.empty()) {
    fail("scan #{} read no rows{}{}, so it cannot be a baseline", scan,
         scope.table.empty() ? "" : " of a table named " + quote(scope.table), scope.suite ? " in this suite" : "");
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace sluice::history
