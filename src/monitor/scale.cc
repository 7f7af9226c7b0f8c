#include "monitor/scale.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/assert.h"
#include "monitor/robust.h"

namespace sluice::monitor {
namespace {

/// Below this, a ratio between counts says little.
constexpr double kCountUnit = 4;
/// 5% of it is one point, which is then the least change from a share of 0.
constexpr double kShareUnit = 0.2;
/// A past of zeros gives no size to go by, so all but rounding is a change.
constexpr double kUnitOfZeros = 1e-6;

double unit_of_levels(std::span<const Reading> past) {
  std::vector<double> sizes;
  size_t negative = 0;
  for (const Reading& reading : past) {
    if (reading.value != 0) sizes.push_back(std::abs(reading.value));
    if (reading.value < 0) ++negative;
  }
  if (sizes.empty()) return kUnitOfZeros;
  const double usual = median_of(sizes);
  // A ratio means nothing where the sign often changes, so there all usual figures are on the straight part.
  const bool changes_sign = std::min(negative, sizes.size() - negative) * 10 >= sizes.size();
  return changes_sign ? 4 * usual : std::max(std::ranges::min(sizes) / 10, usual * 1e-6);
}

double unit_of(FigureKind kind, std::span<const Reading> past) {
  switch (kind) {
    case FigureKind::Count:
      return kCountUnit;
    case FigureKind::Share:
      return kShareUnit;
    case FigureKind::Level:
    case FigureKind::Extreme:
      return unit_of_levels(past);
  }
  unreachable();
}

double kept_finite(double number) {
  return std::clamp(number, std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
}

}  // namespace

Scale::Scale(FigureKind kind, std::span<const Reading> past)
    : unit_(std::max(kept_finite(unit_of(kind, past)), std::numeric_limits<double>::min())) {}

double Scale::place_of(double figure) const { return std::asinh(kept_finite(figure / unit_)); }

double Scale::figure_at(double place) const { return kept_finite(std::sinh(place) * unit_); }

}  // namespace sluice::monitor
