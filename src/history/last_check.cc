#include "history/last_check.h"

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"
#include "history/table_scan.h"

namespace sluice::history {
namespace {

/// Those of the table's last scan, and then those of the last scan of its own source, if that is another.
std::vector<CheckResult> last_checks(const Database& database, const Lineage& lineage, const Reader& reader) {
  std::vector<CheckResult> checks;
  std::optional<int64_t> read;
  for (const Role last_role : {Role::LookedIn, Role::Checked}) {
    const std::optional<Row> scan = database.first_row(
        "SELECT scan FROM scanned_tables WHERE lineage = ?1 AND role <= ?2 ORDER BY scan DESC LIMIT 1", lineage.id,
        last_role);
    if (!scan || scan->number(0) == read) continue;
    read = scan->number(0);
    std::optional<Result> result = stored_result(database, lineage, *read, reader);
    if (result && !result->tables.empty()) std::ranges::move(result->tables[0].checks, std::back_inserter(checks));
  }
  return checks;
}

[[noreturn]] void refuse_several(const std::vector<SeenCheck>& found, const std::string& name) {
  std::vector<std::string> places;
  for (const SeenCheck& each : found)
    places.push_back(each.lineage.key.suite.empty() ? each.lineage.name
                                                    : format("{} in {}", each.lineage.name, each.lineage.key.suite));
  fail("several tables have a check named {} ({}); say which with --table NAME or --suite FILE", quote(name),
       list_of(places, 10));
}

}  // namespace

SeenCheck last_result_of_check(const Database& database, const Scope& scope, const std::string& name,
                               const Reader& reader) {
  std::vector<SeenCheck> failing;
  std::vector<SeenCheck> holding;
  std::vector<std::string> names;
  for (const Lineage& lineage : lineages_of_tables(database, scope)) {
    std::vector<CheckResult> checks = last_checks(database, lineage, reader);
    for (const CheckResult& check : checks) names.push_back(check.name);
    std::erase_if(checks, [&](const CheckResult& check) { return check.name != name; });
    const auto failed = std::ranges::find(checks, false, &CheckResult::success);
    if (failed != checks.end()) {
      failing.push_back({lineage, *failed});
    } else if (!checks.empty()) {
      holding.push_back({lineage, checks[0]});
    }
  }
  const std::vector<SeenCheck>& found = failing.empty() ? holding : failing;
  if (found.size() > 1) refuse_several(found, name);
  if (found.size() == 1) return found[0];
  const std::string of_table = scope.table.empty() ? "" : " of a table named " + quote(scope.table);
  const std::string in_env = scope.env.empty() ? "" : " in the env " + quote(scope.env);
  if (names.empty())
    fail("{} has no scan{}{} to grant a waiver on; run `sluice check` first", database.name(), of_table, in_env);
  fail("the last scan{}{} has no check named {}{}", of_table, in_env, quote(name), did_you_mean(name, names));
}

}  // namespace sluice::history
