#include "gate/gates.h"

#include <algorithm>

namespace sluice {

Gates::Gates(const PlannedSuite& suite, const References& references, const std::set<std::string>& closed)
    : is_one_gate_(!suite.gates_each_table),
      reached_(suite.tables.size()),
      possible_holders_(suite.tables.size()),
      held_from_outside_(suite.tables.size()) {
  for (size_t table = 0; table < reached_.size(); ++table) {
    for (const std::string& name : closed) {
      if (!suite.tables[table].spec.selected || (!is_one_gate_ && !references.reached[table].contains(name))) continue;
      held_from_outside_[table].push_back(name);
      close(table);
    }
  }
  if (is_one_gate_) return;
  for (size_t table = 0; table < reached_.size(); ++table) {
    const std::set<std::string>& names = references.reached[table];
    for (size_t other = 0; other < reached_.size(); ++other) {
      if (other == table || names.contains(suite.tables[other].spec.name)) reached_[table].insert(other);
    }
    std::set<std::string>& holders = possible_holders_[table];
    std::ranges::set_difference(names, references.disabled, std::inserter(holders, holders.end()));
  }
}

void Gates::close_for(const Verdicts& verdicts) {
  for (size_t table = 0; table < verdicts.size(); ++table) {
    if (std::ranges::any_of(verdicts[table], &Verdict::closes_gate)) close(table);
  }
}

bool Gates::is_open(size_t table) const {
  if (is_one_gate_) return all_are_open();
  return !failed_.contains(table) && holding_back(table).empty();
}

std::vector<size_t> Gates::holding_back(size_t table) const {
  std::vector<size_t> holding;
  for (const size_t other : reached_[table]) {
    if (other != table && failed_.contains(other)) holding.push_back(other);
  }
  return holding;
}

std::vector<size_t> Gates::open_tables() const {
  std::vector<size_t> open;
  for (size_t table = 0; table < reached_.size(); ++table) {
    if (is_open(table)) open.push_back(table);
  }
  // A table reaches all that its references do, and itself besides.
  std::ranges::stable_sort(open, {}, [&](size_t table) { return reached_[table].size(); });
  return open;
}

}  // namespace sluice
