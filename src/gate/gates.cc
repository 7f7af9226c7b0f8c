#include "gate/gates.h"

#include <algorithm>

namespace sluice {
namespace {

std::set<size_t> references_of(const PlannedSuite& suite, const PlannedTable& table) {
  std::set<size_t> references;
  for (const Check& check : table.spec.checks) {
    for (const Measure& measure : check.claim.measures) {
      for (const std::string& name : measure.table_names()) references.insert(table_named(suite.tables, name));
    }
  }
  return references;
}

std::set<size_t> reached_from(size_t start, const std::vector<std::set<size_t>>& references) {
  std::set<size_t> reached = {start};
  std::vector<size_t> to_visit = {start};
  while (!to_visit.empty()) {
    const size_t table = to_visit.back();
    to_visit.pop_back();
    for (const size_t other : references[table]) {
      if (reached.insert(other).second) to_visit.push_back(other);
    }
  }
  return reached;
}

}  // namespace

Gates::Gates(const PlannedSuite& suite) : is_one_gate_(!suite.gates_each_table), reached_(suite.tables.size()) {
  if (is_one_gate_) return;
  std::vector<std::set<size_t>> references;
  for (const PlannedTable& table : suite.tables) references.push_back(references_of(suite, table));
  for (size_t table = 0; table < reached_.size(); ++table) reached_[table] = reached_from(table, references);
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
