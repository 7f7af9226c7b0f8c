#include "monitor/timeline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/assert.h"
#include "monitor/robust.h"

namespace sluice::monitor {
namespace {

constexpr int64_t kHourSeconds = 3600;
constexpr int64_t kDaySeconds = 24 * kHourSeconds;
constexpr size_t kSaturday = 5;

/// Batches closer than this are a burst of runs, and those further apart than that have no weekly rhythm.
constexpr double kShortestGap = 600;
constexpr double kLongestGap = 3.5 * kDaySeconds;

constexpr size_t kFewestBatches = 8;
/// No more than this many are sure to be kept, unless they are hourly.
constexpr size_t kBatchesKept = 120;

/// Which of `count` units the time is in, where they repeat from a Monday's midnight.
size_t place_in_cycle(int64_t time, int64_t unit, int64_t count) {
  const int64_t cycle = unit * count;
  return ((time + 3 * kDaySeconds) % cycle + cycle) % cycle / unit;
}

size_t weekday_at(int64_t time) { return place_in_cycle(time, kDaySeconds, kWeek); }

/// To the nearest, since a scan that is due on the hour may start on either side of it.
size_t hour_at(int64_t time) { return place_in_cycle(time + kHourSeconds / 2, kHourSeconds, 24); }

/// In seconds, or 0 with no times. A first batch is taken to be a day's.
double usual_gap(std::span<const Occasion> occasions) {
  if (!occasions.front().time) return 0;
  if (occasions.size() == 1) return kDaySeconds;
  std::vector<double> gaps;
  for (size_t i = 1; i < occasions.size(); ++i) gaps.push_back(*occasions[i].time - *occasions[i - 1].time);
  return median_of(std::move(gaps));
}

/// Counts only days that have batches, so that neither a pause nor a few runs in a row mislead it.
size_t batches_a_day(std::span<const Occasion> occasions) {
  std::vector<double> counts = {1};
  for (size_t i = 1; i < occasions.size(); ++i) {
    if (*occasions[i].time / kDaySeconds != *occasions[i - 1].time / kDaySeconds) counts.push_back(0);
    ++counts.back();
  }
  // The last day is not over.
  if (counts.size() > 1) counts.pop_back();
  return static_cast<size_t>(median_of(std::move(counts)));
}

/// How many batches the first so many days have, or are likely to. A pause counts as a weekend at most, so that a stray
/// early batch does not cut the learning short.
size_t batches_in_first(const Timeline& timeline, double days, double gap) {
  const double gap_days = gap / kDaySeconds;
  // Half a gap allows for a scan that starts early.
  double days_left = days - std::min(gap_days, 1.0) / 2;
  for (size_t i = 1; i < timeline.days.size(); ++i) {
    days_left -= std::min(timeline.days[i] - timeline.days[i - 1], 3.0);
    if (days_left <= 0) return i;
  }
  return timeline.now() + static_cast<size_t>(std::ceil(days_left / gap_days));
}

void follow_calendar(Timeline& timeline, double gap) {
  const std::vector<Occasion>& occasions = timeline.occasions;
  for (const Occasion& occasion : occasions) {
    timeline.days.push_back(static_cast<double>(*occasion.time - *occasions.front().time) / kDaySeconds);
  }
  timeline.pace = batches_a_day(occasions);
  if (timeline.pace == 1) {
    timeline.needed = std::max(kFewestBatches, batches_in_first(timeline, 2 * kWeek, gap));
    // Until each weekday has been seen three times, one outlier could hide the rhythm.
    if (timeline.now() >= batches_in_first(timeline, 3 * kWeek, gap)) timeline.rhythms.push_back(Rhythm::None);
    timeline.rhythms.push_back(Rhythm::Weekday);
    return;
  }
  const bool is_hourly =
      std::ranges::all_of(occasions, [](const Occasion& occasion) { return *occasion.time % kHourSeconds == 0; });
  timeline.needed = std::max(kFewestBatches, batches_in_first(timeline, kWeek, gap));
  if (!is_hourly) timeline.needed = std::min(timeline.needed, kBatchesKept);
  timeline.rhythms = {Rhythm::None, Rhythm::Weekday, Rhythm::Hour, Rhythm::HourAndWeekend, Rhythm::HourAndWeekday};
}

void follow_order(Timeline& timeline) {
  for (size_t i = 0; i < timeline.occasions.size(); ++i) timeline.days.push_back(i);
  timeline.rhythms = {Rhythm::None};
  timeline.needed = kFewestBatches;
}

}  // namespace

size_t Timeline::first_of_last(size_t count) const { return now() - std::min(now(), count * pace); }

size_t Timeline::slot(Rhythm rhythm, size_t batch) const {
  const int64_t time = occasions[batch].time.value_or(0);
  switch (rhythm) {
    case Rhythm::None:
      return 0;
    case Rhythm::Weekday:
      return weekday_at(time);
    case Rhythm::Hour:
      return hour_at(time);
    case Rhythm::HourAndWeekend:
      return hour_at(time) * 2 + (weekday_at(time) >= kSaturday ? 1 : 0);
    case Rhythm::HourAndWeekday:
      return hour_at(time) * kWeek + weekday_at(time);
  }
  unreachable();
}

std::string Timeline::name_of_peers(Rhythm rhythm) const {
  static constexpr std::array kNames = {"Mondays", "Tuesdays",  "Wednesdays", "Thursdays",
                                        "Fridays", "Saturdays", "Sundays"};
  const int64_t time = occasions.back().time.value_or(0);
  const std::string at_hour = (hour_at(time) < 10 ? " at 0" : " at ") + std::to_string(hour_at(time)) + ":00";
  switch (rhythm) {
    case Rhythm::None:
      return "recent batches";
    case Rhythm::Weekday:
      return kNames[weekday_at(time)];
    case Rhythm::Hour:
      return "batches" + at_hour;
    case Rhythm::HourAndWeekend:
      return (weekday_at(time) >= kSaturday ? "weekends" : "weekdays") + at_hour;
    case Rhythm::HourAndWeekday:
      return kNames[weekday_at(time)] + at_hour;
  }
  unreachable();
}

Timeline make_timeline(std::vector<Occasion> occasions) {
  Timeline timeline{.occasions = std::move(occasions)};
  for (size_t i = 0; i < timeline.now(); ++i) {
    if (timeline.occasions[i].lesson == Lesson::Accepted) timeline.start = i;
  }
  const double gap = usual_gap(timeline.occasions);
  if (gap >= kShortestGap && gap <= kLongestGap) {
    follow_calendar(timeline, gap);
  } else {
    follow_order(timeline);
  }
  return timeline;
}

}  // namespace sluice::monitor
