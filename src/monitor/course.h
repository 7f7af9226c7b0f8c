// Takes a series apart into trend, rhythm and level, and foresees its next number.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "monitor/timeline.h"

namespace sluice::monitor {

/// A number for each past batch, on a scale where the parts add up.
using Series = std::vector<double>;

/// The trend, the rhythm and the errors are taken from the batches of this many days.
constexpr size_t kMemoryDays = 8 * kWeek;
/// The level of late is the median of this many batches, so a change is learned once it has lasted for four.
constexpr size_t kLateBatches = 7;

struct Course {
  /// The series less its rhythm.
  Series levels;
  /// How far each batch lay from the nearer of the two levels before it. It is 0 for those beyond memory.
  Series errors;
  /// What the rhythm adds to the level for the batch being judged.
  double offset = 0;
  /// By the day.
  double trend = 0;
  /// What is foreseen from the level of the last four weeks, and from that of late.
  double settled = 0;
  double of_late = 0;
  /// The last, if the trend is only a step that looks like one.
  double without_trend = 0;
};

Course fit_course(const Series& series, const Timeline& timeline, Rhythm rhythm);

/// That which would have foreseen all these series best.
Rhythm best_rhythm(std::span<const Series> all, const Timeline& timeline);

/// The batches within memory that are peers of the one being judged, oldest first.
std::vector<size_t> peers_of(const Timeline& timeline, Rhythm rhythm);

/// Past batches that the one being judged may be like, whatever the course foresees: its peers while they are too few
/// for a median, and the last of two in a row that were outliers, as when a shop starts to close on Sundays.
std::vector<size_t> precedents(const Timeline& timeline, Rhythm rhythm, const std::vector<bool>& is_outlier);

}  // namespace sluice::monitor
