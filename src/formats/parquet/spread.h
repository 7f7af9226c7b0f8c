// Parquet stores no value for a null, and a Vector has an item for every row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/assert.h"
#include "base/os/search.h"
#include "value/vector.h"

namespace sluice {

/// With no branch on a row's state. A missing row gets a copy of another row's item.
template <typename T>
void spread_row_by_row(T* items, const uint8_t* states, size_t rows, size_t present) {
  while (present > 0) {
    --rows;
    const bool is_present = states[rows] == kPresent;
    items[rows] = items[present - 1];
    present -= is_present ? 1 : 0;
  }
  std::fill_n(items, rows, T{});
}

/// Moves each run of present rows in one piece. The run before the first missing row is in place already.
template <typename T>
void spread_run_by_run(T* items, const uint8_t* states, size_t rows, size_t present) {
  while (present > 0 && present < rows) {
    const size_t last_missing = os::find_last(states, rows, kMissing) - states;
    const size_t run = rows - last_missing - 1;
    present -= run;
    if (run > 0) std::memmove(items + last_missing + 1, items + present, run * sizeof(T));
    items[last_missing] = T{};
    rows = last_missing;
  }
  if (present == 0) std::fill_n(items, rows, T{});
}

/// Moves the first `present` items apart, from the last backwards, so that each lies at its row. That many of the
/// `states` are kPresent, and the others kMissing. They may be null if every row is present.
template <typename T>
void spread(T* items, const uint8_t* states, size_t rows, size_t present) {
  SLUICE_ASSERT(present == (states == nullptr ? rows : count_bytes(states, rows, kPresent)));
  constexpr size_t kShortestQuickRun = 16;
  const size_t missing = rows - present;
  if (missing * kShortestQuickRun > rows) {
    spread_row_by_row(items, states, rows, present);
  } else {
    spread_run_by_run(items, states, rows, present);
  }
}

}  // namespace sluice
