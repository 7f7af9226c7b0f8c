// Where a quantile lies among ordered values, and what it comes to, as SQL's percentile_cont has it.
#pragma once

#include <cstdint>

#include "value/value.h"

namespace sluice {

/// Aggregate::quantile counts millionths.
inline constexpr uint32_t kWholeQuantile = 1'000'000;

struct QuantileRanks {
  /// From 0, in ascending order of the values. `upper` is `lower` if `weight` is 0, and else the next.
  uint64_t lower = 0;
  uint64_t upper = 0;
  /// How far it is from the one value to the other, in millionths.
  uint32_t weight = 0;
};

/// Among `count` values, of which there is at least one.
QuantileRanks ranks_of_quantile(uint64_t count, uint32_t quantile);

/// The figure, from the values at those ranks. They are both numbers or both times.
///
/// It is exact for exact numbers, unless that takes over 38 digits. A float stands for its shortest decimal, and makes
/// the figure the nearest float. Next to an infinity it is that infinity, and between both it is missing. A time is
/// rounded down to the nanosecond.
Value interpolate(const QuantileRanks& ranks, const Value& lower, const Value& upper);

}  // namespace sluice
