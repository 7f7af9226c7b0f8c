#include "history/baselines.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "history/scans.h"

namespace sluice::history {

std::string baseline_key(const std::string& check_id) { return check_id.substr(0, check_id.find('.')); }

std::vector<uint64_t> baseline(const Database& database, int64_t lineage, const std::string& check_id, int64_t before) {
  constexpr std::string_view kOfTable = R"(
    SELECT row_count, standing FROM scanned_tables WHERE lineage = ?1 AND scan < ?2 AND standing > 0
    ORDER BY scan DESC LIMIT 10)";
  constexpr std::string_view kOfCheck = R"(
    SELECT max(observed_count), max(standing) FROM checks
    WHERE lineage = ?1 AND scan < ?2 AND baseline_key = ?3 AND standing > 0 GROUP BY scan ORDER BY scan DESC LIMIT 10)";
  const std::vector<Row> rows = check_id.empty() ? database(kOfTable, lineage, before)
                                                 : database(kOfCheck, lineage, before, baseline_key(check_id));
  std::vector<uint64_t> counts;
  for (const Row& row : rows) {
    counts.push_back(row.number(0));
    if (static_cast<Standing>(row.number(1)) == Standing::Accepted) break;
  }
  return counts;
}

bool repeats_baseline(const Database& database, int64_t lineage, int64_t scan, const TableScan& table,
                      const std::string& key, uint64_t count) {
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
    database("UPDATE scanned_tables SET standing = ?3 WHERE lineage = ?1 AND scan = ?2", table.lineage.id, scan,
             Standing::Accepted);
    database("UPDATE checks SET standing = ?3 WHERE lineage = ?1 AND scan = ?2 AND observed_count IS NOT NULL",
             table.lineage.id, scan, Standing::Accepted);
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
