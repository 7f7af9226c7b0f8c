#include "value/vector.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/vectorised.h"

namespace sluice {

SLUICE_VECTORISED size_t count_bytes(const uint8_t* bytes, size_t count, uint8_t value) {
  // Counting in bytes lets the compiler use a vector's every lane.
  constexpr size_t kRun = 224;
  size_t total = 0;
  for (size_t start = 0; start < count; start += kRun) {
    uint8_t run = 0;
    for (size_t i = start, end = std::min(count, start + kRun); i < end; ++i) run += bytes[i] == value ? 1 : 0;
    total += run;
  }
  return total;
}

SLUICE_VECTORISED bool any_nan(const double* items, size_t count) {
  // Without its sign, a NaN's bits are above those of infinity, and so the sum reaches the top bit.
  uint64_t carries = 0;
  for (size_t i = 0; i < count; ++i)
    carries |= (std::bit_cast<uint64_t>(items[i]) & INT64_MAX) + ((uint64_t{1} << 52) - 1);
  return carries >> 63 != 0;
}

uint64_t new_dictionary_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace sluice
