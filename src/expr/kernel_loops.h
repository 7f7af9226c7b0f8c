// The loops that the kernels of predicates share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/vectorised.h"
#include "expr/kernels.h"

namespace sluice {

template <typename T, typename Test>
SLUICE_VECTORISED void test_each(const T* __restrict items, size_t count, uint8_t* __restrict out, Test test) {
  for (size_t i = 0; i < count; ++i) out[i] = test(items[i]);
}

/// Makes the Truth of each missing or unreadable row say so.
inline void overlay_states(const uint8_t* __restrict states, size_t count, uint8_t* __restrict out) {
  if (states == nullptr) return;
  for (size_t i = 0; i < count; ++i) out[i] = graver_of(out[i], truth_of_state(states[i]));
}

}  // namespace sluice
