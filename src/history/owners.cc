#include "history/owners.h"

#include <set>

namespace sluice::history {

Owners::Owners(const Database& database, const std::vector<Lineage>& lineages, const Reader& reader) {
  for (const Lineage& lineage : lineages) {
    // A scan that only looked in the table has no row in `checks`.
    const int64_t scan = database.number("SELECT coalesce(max(scan), -1) FROM checks WHERE lineage = ?1", lineage.id);
    const std::shared_ptr<const Result> last = shared_result(database, lineage, scan, reader);
    if (!last || last->tables.empty()) continue;
    const TableResult& table = last->tables[0];
    if (!table.owner.empty()) owners_[{lineage.id, ""}] = table.owner;
    for (const CheckResult& check : table.checks) {
      if (!check.owner.empty()) owners_[{lineage.id, check.id}] = check.owner;
    }
  }
}

std::string Owners::of_check(int64_t lineage, const std::string& check_id) const {
  auto owner = owners_.find({lineage, check_id});
  if (owner == owners_.end()) owner = owners_.find({lineage, ""});
  return owner == owners_.end() ? "" : owner->second;
}

std::vector<std::string> Owners::names() const {
  std::set<std::string> names;
  for (const auto& [key, owner] : owners_) names.insert(owner);
  return {names.begin(), names.end()};
}

}  // namespace sluice::history
