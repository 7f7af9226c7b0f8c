// What holds in each batch of a table, where the profile only tells of all of them together.
#pragma once

#include <cstdint>

#include "init/keys.h"

namespace sluice {

struct BatchProfile {
  uint64_t fewest_rows = 0;
  /// Whether the grain is known to be unique over all the batches, other than by naming the batch.
  bool grain_spans_batches = false;
};

/// For a table with dated paths. `keys` are those of all its rows, and become those of each batch.
BatchProfile profile_batches(const TableProfile& table, Keys& keys, const Planning& planning);

}  // namespace sluice
