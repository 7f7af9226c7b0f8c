#include "history/last_check.h"

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"
#include "history/batches.h"
#include "history/refusal.h"
#include "history/table_scan.h"

namespace sluice::history {
namespace {

/// Those of the last scan of the table's own source, and then those of its last scan, if that is another.
std::vector<SeenCheck> last_checks(const Database& database, const Lineage& lineage, const Reader& reader) {
  std::vector<SeenCheck> checks;
  std::optional<int64_t> read;
  for (const Role last_role : {Role::Checked, Role::LookedIn}) {
    const std::optional<Row> scan = database.first_row(
        "SELECT scan, role FROM scanned_tables WHERE lineage = ?1 AND role <= ?2 ORDER BY scan DESC LIMIT 1",
        lineage.id, last_role);
    if (!scan || scan->number(0) == read) continue;
    read = scan->number(0);
    std::optional<Result> result = stored_result(database, lineage, *read, reader);
    if (!result || result->tables.empty()) continue;
    const bool is_of_source = static_cast<Role>(scan->number(1)) != Role::StandIn;
    for (CheckResult& check : result->tables[0].checks)
      checks.push_back({lineage, *read, is_of_source, std::move(check)});
  }
  return checks;
}

std::vector<SeenCheck> checks_of_batch(const Database& database, const Lineage& lineage, const std::string& batch,
                                       const Reader& reader) {
  const std::optional<KnownBatch> known = find_batch(database, lineage.id, batch);
  const std::optional<int64_t> scan = known ? known->standing.scan : std::nullopt;
  std::optional<Result> result = scan ? stored_result(database, lineage, *scan, reader) : std::nullopt;
  std::vector<SeenCheck> checks;
  if (!result || result->tables.empty()) return checks;
  for (CheckResult& check : result->tables[0].checks)
    checks.push_back({lineage, result->scan.id, true, std::move(check)});
  return checks;
}

[[noreturn]] void refuse_several(const std::vector<SeenCheck>& found, const std::string& name) {
  std::vector<std::string> places;
  for (const SeenCheck& each : found)
    places.push_back(each.lineage.key.suite.empty() ? each.lineage.name
                                                    : format("{} in {}", each.lineage.name, each.lineage.key.suite));
  refuse("table",
         format("several tables have a check named {} ({}); say which with {}", quote(name), list_of(places, 10),
                found[0].lineage.name == found[1].lineage.name ? "--suite FILE" : "--table NAME"));
}

}  // namespace

SeenCheck last_result_of_check(const Database& database, const Scope& scope, const std::string& name,
                               const Reader& reader, const std::string& batch) {
  std::vector<SeenCheck> failing;
  std::vector<SeenCheck> holding;
  std::vector<std::string> names;
  for (const Lineage& lineage : lineages_of_tables(database, scope)) {
    std::vector<SeenCheck> checks =
        batch.empty() ? last_checks(database, lineage, reader) : checks_of_batch(database, lineage, batch, reader);
    for (const SeenCheck& seen : checks) {
      if (std::ranges::count(names, seen.check.name) == 0) names.push_back(seen.check.name);
    }
    std::erase_if(checks, [&](const SeenCheck& seen) { return seen.check.name != name; });
    const auto failed = std::ranges::find_if(checks, [](const SeenCheck& seen) { return !seen.check.success; });
    if (failed != checks.end()) {
      failing.push_back(*failed);
    } else if (!checks.empty()) {
      holding.push_back(checks[0]);
    }
  }
  const std::vector<SeenCheck>& found = failing.empty() ? holding : failing;
  if (found.size() > 1) refuse_several(found, name);
  if (found.size() == 1) return found[0];
  std::string of_table = batch.empty() ? "" : " of the batch " + quote(batch);
  if (!scope.table.empty()) of_table += " of a table named " + quote(scope.table);
  const std::string in_env = scope.env.empty() ? "" : " in the env " + quote(scope.env);
  if (names.empty())
    refuse("table", format("{} has no scan{}{} that a waiver can be granted on; run `sluice check` first",
                           database.name(), of_table, in_env));
  refuse("check",
         format("the last scan{}{} has no check named {}{}", of_table, in_env, quote(name), did_you_mean(name, names)));
}

}  // namespace sluice::history
