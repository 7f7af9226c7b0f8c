#include "server/past/known_tables.h"

#include <algorithm>
#include <map>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "history/table_scan.h"
#include "server/http/message.h"

namespace sluice::server {
namespace {

using history::LineageKey;

Gate gate_of(history::Outcome outcome) {
  switch (outcome) {
    case history::Outcome::Passed:
      return Gate::Open;
    case history::Outcome::Failed:
      return Gate::Closed;
    case history::Outcome::Error:
      return Gate::Error;
  }
  unreachable();
}

}  // namespace

std::vector<KnownTable> known_tables(const Workspace& workspace, const history::Database& database) {
  std::vector<history::Lineage> lineages = history::all_lineages(database);
  std::map<TableKey, KnownTable> tables;
  if (workspace.has_suite()) {
    const std::shared_ptr<const SuiteState> suite = workspace.suite();
    for (const SuiteState::Table& served : suite->tables) {
      const TableKey key = table_key(workspace, served.name);
      KnownTable& table = tables[key] = {.key = key, .served = served};
      const LineageKey own{key.env, key.suite, key_of_table(served)};
      const auto lineage = std::ranges::find(lineages, own, &history::Lineage::key);
      if (lineage == lineages.end()) continue;
      table.lineage = std::move(*lineage);
      lineages.erase(lineage);
    }
  }
  // A table has two pasts if only some runs gave it its name. The one that was scanned last is shown.
  std::ranges::reverse(lineages);
  for (history::Lineage& lineage : lineages) {
    if (lineage.key.kind == LineageKey::Kind::Run) continue;
    const TableKey key{lineage.key.suite, lineage.key.env, lineage.name};
    KnownTable& table = tables[key];
    table.key = key;
    if (!table.lineage || lineage.last_recorded > table.lineage->last_recorded) table.lineage = std::move(lineage);
  }
  std::vector<KnownTable> known;
  for (auto& [key, table] : tables) known.push_back(std::move(table));
  return known;
}

KnownTable known_table(const Workspace& workspace, const history::Database& database, const TableKey& key) {
  std::vector<KnownTable> tables = known_tables(workspace, database);
  std::erase_if(tables, [&](const KnownTable& each) { return each.key.suite != key.suite || each.key.env != key.env; });
  std::vector<std::string> names;
  for (const KnownTable& table : tables) {
    // A table that its suite does not name has that of its last file in the history.
    if (table.key == key || (table.lineage && table.lineage->name == key.name)) return table;
    names.push_back(table.key.name);
  }
  throw HttpError(404, format("there is no table named {}{}", quote(key.name), did_you_mean(key.name, names)), "table");
}

TableInScan table_in_scan(const history::Row& row) {
  const Gate gate = gate_of(static_cast<history::Outcome>(row.number(2)));
  return {.scan = row.number(0),
          .started_at = row.text(1),
          .gate = gate,
          .was_held_back = gate == Gate::Open && !row.truth(3),
          .rows = row.number_if_any(4),
          .failed_checks = row.number(5),
          .batch = row.text(6)};
}

}  // namespace sluice::server
