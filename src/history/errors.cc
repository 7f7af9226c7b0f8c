#include "history/errors.h"

#include <algorithm>
#include <map>

namespace sluice::history {
namespace {

bool closes_gate(const CheckResult& check) { return check.status == Status::Failed || check.status == Status::Error; }

/// The name of each check that has an error of its own, by its id. Both are empty for an error of the whole.
std::map<std::string, std::string> errors_in(const TableResult& table) {
  if (!table.error.empty()) return {{"", ""}};
  std::map<std::string, std::string> errors;
  for (const CheckResult& check : table.checks) {
    if (check.status == Status::Error && check.explained_by.empty()) errors[check.id] = check.name;
  }
  return errors;
}

bool now_passes(const TableScan& table, const std::string& check_id, bool gate_open) {
  if (table.role == Role::Run) return gate_open;
  return std::ranges::none_of(table.result.checks, [&](const CheckResult& check) {
    return (check_id.empty() || check.id == check_id) && closes_gate(check);
  });
}

}  // namespace

std::vector<Change> track_errors(const Database& database, int64_t lineage, const TableScan& table, bool gate_open) {
  std::map<std::string, std::string> fresh = errors_in(table.result);
  const bool ran_every_check = table.result.error.empty() && table.role != Role::LookedIn;
  std::vector<Change> changes;
  for (const Row& row :
       database("SELECT check_id, check_name, in_source FROM errors WHERE lineage = ?1 ORDER BY check_id", lineage)) {
    const std::string check_id = row.text(0);
    const bool in_source = row.truth(2);
    if (fresh.contains(check_id)) {
      const bool reaches_source = table.is_of_source && !in_source;
      if (!reaches_source) fresh.erase(check_id);
      continue;
    }
    const bool has_ended = (check_id.empty() || ran_every_check) && (table.is_of_source || !in_source);
    if (!has_ended) continue;
    database("DELETE FROM errors WHERE lineage = ?1 AND check_id = ?2", lineage, check_id);
    if (now_passes(table, check_id, gate_open))
      changes.push_back({Change::Kind::Recovered, Event::Recovered, table.result.name, row.text(1)});
  }
  for (const auto& [check_id, name] : fresh) {
    database("INSERT INTO errors VALUES (?1, ?2, ?3, ?4) ON CONFLICT (lineage, check_id) DO UPDATE SET in_source = ?4",
             lineage, check_id, name, table.is_of_source);
    changes.push_back({Change::Kind::Opened, Event::Error, table.result.name, name});
  }
  return changes;
}

}  // namespace sluice::history
