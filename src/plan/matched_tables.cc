#include "plan/matched_tables.h"

#include <algorithm>
#include <utility>

namespace sluice {
namespace {

using Link = std::pair<const PlannedTable*, const PlannedTable*>;

/// Each in both directions.
std::vector<Link> links_among(const std::vector<PlannedTable>& all) {
  std::vector<Link> links;
  for (const PlannedTable& table : all) {
    for (const Check& check : table.spec.checks) {
      for (const Measure& measure : check.claim.measures) {
        if (!measure.is<Match>()) continue;
        const PlannedTable* other = &all[table_named(all, measure.as<Match>()->other.name)];
        links.emplace_back(&table, other);
        links.emplace_back(other, &table);
      }
    }
  }
  return links;
}

void add_linked(const PlannedTable* table, const std::vector<Link>& links, std::vector<const PlannedTable*>& found) {
  for (const auto& [from, to] : links) {
    if (from != table || std::ranges::count(found, to) > 0) continue;
    found.push_back(to);
    add_linked(to, links, found);
  }
}

}  // namespace

std::vector<const PlannedTable*> tables_matched_with(const PlannedTable& table, const std::vector<PlannedTable>& all) {
  std::vector<const PlannedTable*> found;
  add_linked(&table, links_among(all), found);
  return found;
}

}  // namespace sluice
