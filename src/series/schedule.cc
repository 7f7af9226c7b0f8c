#include "series/schedule.h"

#include <algorithm>
#include <map>

namespace sluice {
namespace {

void require_what_was_asked_for(const std::list<TableInSeries>& tables, const Options& options) {
  std::vector<std::string> extents;
  std::optional<BatchRange> asked;
  for (const TableInSeries& each : tables) {
    const std::optional<BatchRange> of_table = batches_asked_for(options, each.table.batching());
    if (!of_table) continue;
    if (std::ranges::any_of(each.choice.batches, &ChosenBatch::is_there)) return;
    asked = of_table;
    extents.push_back(each.choice.extent);
  }
  if (!asked) return;
  fail("there is no batch {}; {}",
       asked->is_one ? quote(asked->first) : "to check in " + escape_bad_bytes(options.batch), join(extents, ", and "));
}

/// The rows of one period are checked against the whole of any other table, and so by themselves.
std::string company_of(const TableInSeries& each, const ChosenBatch& chosen) {
  const bool goes_alone = each.table.is_by_column() || chosen.batch.is_absent;
  return goes_alone ? " " + each.table.entry_name() : each.table.batching().variable;
}

}  // namespace

std::vector<PlannedScan> schedule_scans(std::list<TableInSeries>& tables, const Options& options) {
  require_what_was_asked_for(tables, options);
  std::map<std::pair<std::string, std::string>, PlannedScan> by_place;
  for (TableInSeries& each : tables) {
    for (const ChosenBatch& chosen : each.choice.batches)
      by_place[{place_of_batch(chosen.batch.named.name), company_of(each, chosen)}].members.push_back({&each, chosen});
  }
  std::vector<PlannedScan> scans;
  for (auto& [key, scan] : by_place) {
    for (const TableInSeries& other : tables) {
      const bool is_published = other.choice.published.contains(scan.members[0].chosen.batch.named.name);
      if (is_published && !other.table.is_by_column() && other.table.batching().variable == key.second &&
          !other.table.spec().quarantine.empty())
        scan.published_tables.insert(other.table.entry_name());
    }
    scans.push_back(std::move(scan));
  }
  return scans;
}

}  // namespace sluice
