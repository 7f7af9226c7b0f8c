#include "publish/part_changes.h"

#include <algorithm>

#include <numeric>
#include "formats/split.h"

namespace sluice {

std::vector<PartChange> changes_to_parts(const PlannedTable& table, const FailedRows& set_aside,
                                         const Resources& resources) {
  const std::vector<Table::Part>& parts = table.data->parts();
  std::vector<size_t> losing_rows = set_aside.rows().parts();
  if (parts[0].excerpt) {
    losing_rows.resize(parts.size());
    std::iota(losing_rows.begin(), losing_rows.end(), 0);
  }
  const bool stores_indexes = std::ranges::any_of(
      losing_rows, [&](size_t number) { return !index_stored_by_split(parts[number], resources).empty(); });
  std::vector<PartChange> changes(parts.size());
  for (size_t number = 0; number < parts.size(); ++number) {
    const bool drops_empty_rows = table.spec.options.skip_empty_rows && is_plain_text(parts[number].format);
    changes[number].may_lose_rows = drops_empty_rows || std::ranges::binary_search(losing_rows, number);
    if (stores_indexes) changes[number].gained_index = index_stored_by_split(parts[number], resources);
  }
  return changes;
}

}  // namespace sluice
