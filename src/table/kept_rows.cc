#include "table/kept_rows.h"

#include <algorithm>

#include "base/assert.h"

namespace sluice {

void KeptRows::add(const RowCollector& collected) {
  // Were a few examples taken for all, the other rows would be published.
  if (limit_ == kAll && !collected.keeps_all()) unreachable();
  collected.add_to(rows_);
}

std::vector<RowId> KeptRows::first(size_t count) const { return rows_.first(std::min(count, limit_)); }

}  // namespace sluice
