#include "series/published_tables.h"

#include <algorithm>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "store/url.h"
#include "suite/table_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

/// Empty if it has none, or is not read from its own source. A table that is only looked in is loaded without it.
std::string publish_path_of(const TableSpec& spec, const ParsedSuite& suite, const Variables& variables) {
  const Node* tables = suite.root().find("tables");
  const Node* keys = tables != nullptr ? tables->find(spec.name) : nullptr;
  if (spec.selected || spec.is_stand_in || keys == nullptr) return "";
  const TableEntry entry{.name = spec.name, .keys = *keys, .selected = true};
  return read_table_keys(entry, suite.folder(), {}, variables_of_suite(suite.root(), variables)).publish;
}

void look_in_all_periods(TableSpec& spec, const BatchedTable& table) {
  TableLocation all;
  for (const FoundBatch& batch : table.batches_at(table.spec().publish)) {
    if (!table.can_name(batch.named.name)) continue;
    const TableLocation one = location_of_output(table.spec_of(batch.named.name).publish, spec);
    all.base = one.base;
    all.locations.push_back(one.locations.at(0));
  }
  if (all.locations.empty()) fail("no batch of {} is published, so what looks in it has to wait", spec.name);
  spec.where = std::move(all);
}

}  // namespace

void look_in_published(LoadedSuite& loaded, const std::set<std::string>& tables, const ParsedSuite& suite,
                       const Variables& variables) {
  for (TableSpec& spec : loaded.tables) {
    const std::string path = tables.contains(spec.name) ? publish_path_of(spec, suite, variables) : "";
    if (!path.empty() && os::status_of(path)) spec.where = location_of_output(path, spec);
  }
}

void look_in_published_batches(LoadedSuite& loaded, const std::string& batch,
                               const std::vector<const BatchedTable*>& split_tables, const ParsedSuite& suite,
                               const Variables& variables) {
  for (TableSpec& spec : loaded.tables) {
    if (spec.selected || spec.is_stand_in || !spec.batching) continue;
    const auto split = std::ranges::find(split_tables, spec.name, &BatchedTable::entry_name);
    if (split != split_tables.end() && !(*split)->spec().publish.empty()) look_in_all_periods(spec, **split);
    const std::string path = spec.batching->column.empty() ? publish_path_of(spec, suite, variables) : "";
    if (path.empty() || is_url(path)) continue;
    if (!os::status_of(path))
      fail("the batch {} of {} is not published, so what looks in it has to wait", batch, spec.name);
    spec.where = location_of_output(path, spec);
  }
}

}  // namespace sluice
