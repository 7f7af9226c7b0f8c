#include "server/scans/columns.h"

#include <algorithm>

#include "context/run_context.h"
#include "judge/plain_error.h"
#include "plan/plan_suite.h"
#include "plan/planner.h"
#include "series/batched_table.h"
#include "server/past/batched_suite.h"
#include "suite/batch_keys.h"
#include "suite/rules/arguments.h"

namespace sluice::server {
namespace {

constexpr const char* kIsMasked = "masked";

std::string type_of(const Column& column) {
  const Kind kind = column.type.kind == Kind::Any ? column.seen : column.type.kind;
  if (kind == Kind::Cell) return "";
  if (is_number(kind) && kind != Kind::Integer) return "number";
  const std::string name(to_string(kind));
  return std::ranges::count(type_names(), name) > 0 ? name : "";
}

/// A table with no batches of its own may use the variable of one that has.
Options for_last_batch(const ParsedSuite& suite, Options options) {
  std::vector<TableEntry> tables = choose_tables(suite.root(), {}, options).all;
  std::ranges::stable_partition(tables, &TableEntry::selected);
  for (const TableEntry& table : tables) {
    if (!has_batches(table)) continue;
    const std::string variable = read_batching(*table.keys.find(kBatchKey)).variable;
    if (table.selected || depends_on_variable(tables[0].keys, variable, suite.root()))
      options.vars = with_last_batch_named(suite, table, options.vars);
  }
  return options;
}

}  // namespace

Words find_columns(const ParsedSuite& suite, const Options& given) {
  const Options options = for_last_batch(suite, given);
  const RunContext context = RunContext::from(options);
  LoadedSuite loaded = load_suite(suite, {}, options, context.variables);
  const MasksByTable masks = masks_of_loaded_tables(loaded, {}, suite.root(), context.variables);
  const PlannedSuite planned =
      plan_suite(std::move(loaded), masks, {.resources = context.resources, .now = context.now});
  Words found;
  for (const PlannedTable& table : planned.tables) {
    if (!table.spec.selected) continue;
    if (!table.data) throw Error(plain_error(table, table.error));
    for (const Column& column : table.data->columns())
      found.insert(found.end(), {column.name, type_of(column), table.masks.touches(column.name) ? kIsMasked : ""});
  }
  return found;
}

std::vector<ColumnOfTable> columns_in(const Words& found) {
  std::vector<ColumnOfTable> columns;
  for (size_t i = 0; i + 2 < found.size(); i += 3)
    columns.push_back({found[i], found[i + 1], found[i + 2] == kIsMasked});
  return columns;
}

}  // namespace sluice::server
