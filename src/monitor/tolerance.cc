#include "monitor/tolerance.h"

#include <algorithm>
#include <cmath>

#include "base/assert.h"

namespace sluice::monitor {
namespace {

/// Noise measured on few errors may well be too low. With this many, the room is doubled.
constexpr double kErrorsOfDoubleRoom = 5;

/// Noisy figures have long tails, and are mostly those of small groups, of which a check has many. So between these
/// two noises the room grows by up to that part.
constexpr double kCalmNoise = 0.05;
constexpr double kRoughNoise = 0.1;
constexpr double kRoomForTails = 0.7;

/// With this many rows, chance is taken to add as much noise as all else does.
constexpr double kRowsOfEqualChance = 200;

}  // namespace

double Tolerance::room_for_noise(double noise, size_t errors) const {
  const double roughness = std::clamp((noise - kCalmNoise) / (kRoughNoise - kCalmNoise), 0.0, 1.0);
  return spreads * noise * (1 + kErrorsOfDoubleRoom / std::max<size_t>(errors, 1)) * (1 + kRoomForTails * roughness);
}

Tolerance tolerance_of(Sensitivity sensitivity) {
  switch (sensitivity) {
    case Sensitivity::Low:
      return {.spreads = 3.5, .deviations = 5, .least_change = 0.15, .least_shift = 0.12, .least_slide = 0.3};
    case Sensitivity::Medium:
      return {.spreads = 2.1, .deviations = 3.5, .least_change = 0.08, .least_shift = 0.05, .least_slide = 0.15};
    case Sensitivity::High:
      return {.spreads = 1.7, .deviations = 2.8, .least_change = 0.03, .least_shift = 0.025, .least_slide = 0.08};
  }
  unreachable();
}

double noisiness_of_rows(double rows) { return std::sqrt(1 + kRowsOfEqualChance / (std::max(rows, 0.0) + 2)); }

}  // namespace sluice::monitor
