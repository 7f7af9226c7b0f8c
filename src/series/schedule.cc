#include "series/schedule.h"

#include <algorithm>
#include <map>
#include <tuple>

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

using LookedIn = std::map<const TableInSeries*, std::set<std::string>>;

/// A batch that is replaced may no longer have the keys that another table's batch of that name refers to.
void add_batches_that_look_in_chosen(std::list<TableInSeries>& tables, const LookedIn& looked_in) {
  for (TableInSeries& each : tables) {
    std::set<std::string> chosen_there;
    for (const TableInSeries& other : tables) {
      if (!looked_in.at(&each).contains(other.table.entry_name()) || each.table.is_by_column()) continue;
      for (const ChosenBatch& chosen : other.choice.batches) {
        if (company_of(other, chosen) == each.table.batching().variable) chosen_there.insert(chosen.batch.named.name);
      }
    }
    const auto is_chosen_there = [&](const ScannedBatch& batch) { return chosen_there.contains(batch.named.name); };
    for (const ScannedBatch& batch : each.choice.done) {
      if (is_chosen_there(batch)) each.choice.batches.push_back({batch});
    }
    std::erase_if(each.choice.done, is_chosen_there);
  }
}

/// A table that is split by a column is looked in whole, so all of its batches go before those that look in it.
size_t turn_of(const TableInSeries& each, const LookedIn& looked_in) {
  size_t lookers = 0;
  for (const auto& [other, names] : looked_in) lookers += names.contains(each.table.entry_name()) ? 1 : 0;
  return looked_in.size() - (each.table.is_by_column() ? lookers : 0);
}

}  // namespace

std::vector<PlannedScan> schedule_scans(std::list<TableInSeries>& tables, const Options& options) {
  require_what_was_asked_for(tables, options);
  LookedIn looked_in;
  std::vector<const BatchedTable*> split_tables;
  for (const TableInSeries& each : tables) {
    looked_in[&each] = tables.size() > 1 ? each.table.tables_looked_in() : std::set<std::string>();
    if (each.table.is_by_column()) split_tables.push_back(&each.table);
  }
  add_batches_that_look_in_chosen(tables, looked_in);
  std::map<std::tuple<size_t, std::string, std::string>, PlannedScan> in_order;
  for (TableInSeries& each : tables) {
    const size_t turn = turn_of(each, looked_in);
    for (const ChosenBatch& chosen : each.choice.batches)
      in_order[{turn, place_of_batch(chosen.batch.named.name), company_of(each, chosen)}].members.push_back(
          {&each, chosen});
  }
  std::vector<PlannedScan> scans;
  for (auto& [order, scan] : in_order) scans.emplace_back(std::move(scan)).split_tables = split_tables;
  return scans;
}

}  // namespace sluice
