#include "init/batch_profile.h"

#include <algorithm>
#include <ranges>

namespace sluice {
namespace {

using Fields = std::vector<std::string>;

struct BatchCounts {
  uint64_t fewest_rows = UINT64_MAX;
  /// The copies of a key within its own batch.
  uint64_t repeats = 0;
};

/// `key` may be empty.
BatchCounts count_in_batches(const TableProfile& table, const Fields& key, const Planning& planning) {
  BatchCounts counts;
  for (const std::vector<size_t>& parts : table.dated.value().parts_by_batch | std::views::values) {
    TableProfile batch{.spec = table.spec, .data = table.data_of(parts)};
    batch.make_binder(planning.now);
    Plan plan{{{batch.spec.name, batch.data.get()}}};
    const size_t well_formed = plan.add({WellFormed{}});
    if (!key.empty()) batch.plan_measure(plan, {Uniqueness{columns_of(key)}});
    const ScanMetrics metrics = measure_all(plan, planning.resources);
    counts.fewest_rows = std::min(counts.fewest_rows, metrics.tables[0].rows - metrics.measures[well_formed].failed);
    if (!key.empty()) counts.repeats += metrics.measures.back().failed;
  }
  return counts;
}

bool is_in_every_batch(const Fields& key, const TableProfile& table) {
  return std::ranges::all_of(key, [&](const std::string& field) {
    const auto column = std::ranges::find(table.columns, field, &ColumnProfile::name);
    return column != table.columns.end() && column->in_every_file;
  });
}

/// For a table that has its keys again in each batch, as a daily snapshot does. Empty if none is found.
Fields grain_of_last_batch(const TableProfile& table, const Keys& keys, const Planning& planning) {
  const DatedPaths& dated = table.dated.value();
  TableSpec spec = table.spec;
  spec.where.locations = {dated.location};
  replace_all(spec.where.locations[0], dated.mention(), dated.parts_by_batch.rbegin()->first);
  std::vector<TableProfile> last;
  last.push_back(profile_table(std::move(spec), table.header_is_stated, planning));
  const Fields grain = find_keys(last, planning.resources)[0].grain;
  const bool is_foreign =
      std::ranges::any_of(keys.links, [&](const Keys::Link& link) { return grain == Fields{link.field}; });
  return is_foreign || !is_in_every_batch(grain, table) ? Fields() : grain;
}

}  // namespace

BatchProfile profile_batches(const TableProfile& table, Keys& keys, const Planning& planning) {
  const DatedPaths& dated = table.dated.value();
  if (!is_in_every_batch(keys.grain, table)) keys.grain.clear();
  const bool names_batch = std::ranges::count(keys.grain, dated.column) > 0;
  if (keys.grain.empty() || names_batch) {
    const Fields grain = grain_of_last_batch(table, keys, planning);
    const BatchCounts counts = count_in_batches(table, grain, planning);
    if (!grain.empty() && counts.repeats == 0) keys.grain = grain;
    keys.repeats = 0;
    return {.fewest_rows = counts.fewest_rows};
  }
  const bool is_unique_over_all = keys.repeats == 0;
  const BatchCounts counts = count_in_batches(table, is_unique_over_all ? Fields() : keys.grain, planning);
  keys.repeats = counts.repeats;
  return {counts.fewest_rows, is_unique_over_all && dated.parts_by_batch.size() > 1};
}

}  // namespace sluice
