// How far a level has moved by steps too small to be outliers.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "monitor/course.h"
#include "monitor/timeline.h"

namespace sluice::monitor {

/// A slide has stopped once less than this part of the least that is reported came in the last two weeks.
constexpr double kStillSliding = 0.25;

/// What is foreseen for the batch being judged, by the level at three times.
struct Creep {
  size_t batches_ago = 0;
  double before = 0;
  double two_weeks_ago = 0;
  /// With the batch itself.
  double lately = 0;
  /// Whether it was already going that way before, or is only coming back from a step.
  bool is_explained = false;
};

/// The last batch that was accepted, or whose slide was called normal, or that was an outlier from which the level
/// stayed changed by more than `least`. Such a change has been reported, and must not be again as a slide.
size_t after_last_step(const Course& course, const Timeline& timeline, const std::vector<bool>& is_outlier,
                       double least);

/// Looks no further back than `first`. There is nothing if that is too near.
std::optional<Creep> creep_of(const Course& course, const Timeline& timeline, size_t first, double now);

}  // namespace sluice::monitor
