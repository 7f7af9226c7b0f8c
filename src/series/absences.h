// The batches that `expect_every` misses.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "suite/rules/cadence.h"
#include "value/batch_name.h"

namespace sluice {

/// Those between the batches that have `come`, which are dated and in order, and those after the last that are overdue
/// at `now` on the wall clock. It gives the last `most` that are not `skipped`, in order.
std::vector<NamedBatch> absent_batches(const std::vector<NamedBatch>& come, const std::set<std::string>& skipped,
                                       const Cadence& cadence, int64_t now, size_t most);

}  // namespace sluice
