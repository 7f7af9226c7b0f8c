#include "publish/part_changes.h"

#include <algorithm>

#include "formats/split.h"

namespace sluice {

std::vector<PartChange> changes_to_parts(const PlannedTable& table, const FailedRows& set_aside,
                                         const Resources& resources) {
  const std::vector<Table::Part>& parts = table.data->parts();
  const std::vector<size_t> with_bad_rows = set_aside.rows().parts();
  const bool stores_indexes = std::ranges::any_of(
      with_bad_rows, [&](size_t number) { return !index_stored_by_split(parts[number], resources).empty(); });
  std::vector<PartChange> changes(parts.size());
  for (size_t number = 0; number < parts.size(); ++number) {
    const bool drops_empty_rows = table.spec.options.skip_empty_rows && is_plain_text(parts[number].format);
    changes[number].may_lose_rows = drops_empty_rows || std::ranges::binary_search(with_bad_rows, number);
    if (stores_indexes) changes[number].gained_index = index_stored_by_split(parts[number], resources);
  }
  return changes;
}

}  // namespace sluice
