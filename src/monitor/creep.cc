#include "monitor/creep.h"

#include <algorithm>
#include <cmath>

#include "monitor/robust.h"

namespace sluice::monitor {
namespace {

/// Long enough for half a percent a day to add up to a slide.
constexpr size_t kLookBackDays = 5 * kWeek;
/// With the batch itself.
constexpr size_t kLatelyDays = 5;
/// A movement is a trend if it had this part of its speed before.
constexpr double kTrendSpeed = 0.4;

/// The median slope between the two halves of the batches before `end`.
double slope_before(const Series& levels, const Timeline& timeline, size_t first, size_t end) {
  const size_t half = (end - first) / 2;
  std::vector<double> slopes;
  for (size_t i = first; i + half < end; ++i) {
    const double days = timeline.days[i + half] - timeline.days[i];
    if (days > 0) slopes.push_back((levels[i + half] - levels[i]) / days);
  }
  return median_of(std::move(slopes));
}

}  // namespace

size_t after_last_step(const Course& course, const Timeline& timeline, const std::vector<bool>& is_outlier,
                       double least) {
  const size_t week = kWeek * timeline.pace;
  for (size_t i = timeline.now() - 1; i > timeline.start; --i) {
    if (!is_outlier[i] && timeline.occasions[i].lesson == Lesson::Normal) return i;
    if (!is_outlier[i]) continue;
    const double after = median_before(course.levels, std::min(i + week, timeline.now()), week, i);
    if (std::abs(after - median_before(course.levels, i, week)) > least) return i;
  }
  return timeline.start;
}

std::optional<Creep> creep_of(const Course& course, const Timeline& timeline, size_t first, double now) {
  const size_t count = timeline.now();
  const size_t week = kWeek * timeline.pace;
  // The old level is that of the two weeks before `end`. A young series keeps its first half to show its trend.
  const size_t end = std::max({timeline.first_of_last(kLookBackDays), count / 2, first + week});
  if (count < 3 * week || end + week > count) return std::nullopt;

  Series levels = course.levels;
  levels.push_back(now - course.offset);
  const size_t middle = end - std::min(2 * week, end - first) / 2;
  Creep creep{
      .batches_ago = count - middle,
      .before = course.offset + median_before(levels, end, 2 * week, first),
      .two_weeks_ago = course.offset + median_before(levels, std::max(end, count + 1 - 2 * week), week, first),
      .lately = course.offset + median_before(levels, count + 1, kLatelyDays * timeline.pace),
  };
  const double moved = creep.lately - creep.before;
  const size_t oldest = end - std::min(end, kMemoryDays * timeline.pace);
  const double by_trend = slope_before(levels, timeline, oldest, end) * (timeline.days[count] - timeline.days[middle]);
  const bool is_trend = by_trend * moved > kTrendSpeed * moved * moved;
  const bool follows_step = first > timeline.start && first + 2 * week > end;
  const double before_step = course.offset + median_before(levels, first, 4 * week, timeline.start);
  creep.is_explained = is_trend || (follows_step && (before_step - creep.before) * moved > 0);
  return creep;
}

}  // namespace sluice::monitor
