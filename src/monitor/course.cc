#include "monitor/course.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "monitor/robust.h"

namespace sluice::monitor {
namespace {

constexpr size_t kSettledDays = 4 * kWeek;
/// The median of fewer peers than this may be an outlier's doing.
constexpr size_t kEnoughPeers = 3;
/// In choosing a rhythm, no error counts for more than this many median ones, so that outliers do not choose it.
constexpr double kGreatestMiss = 15;
/// A simpler rhythm is chosen if its errors are no more than this many times the best.
constexpr double kAsGood = 1.05;

/// The median slope between batches whole weeks apart, which the rhythm cannot tilt.
double trend_of(const Series& series, const Timeline& timeline) {
  const std::vector<double>& days = timeline.days;
  const size_t first = timeline.first_of_last(kMemoryDays);
  const double span = std::round(days.back() - days[first]);
  const double apart = span >= 6 * kWeek ? 2 * kWeek : std::clamp<double>(std::floor(span / 2), 1, kWeek);
  const double jitter = 0.5 / timeline.pace;
  std::vector<double> slopes;
  size_t later = first;
  for (size_t earlier = first; earlier < series.size(); ++earlier) {
    while (later < series.size() && days[later] - days[earlier] < apart - jitter) ++later;
    if (later == series.size()) break;
    if (earlier < timeline.start && later >= timeline.start) continue;
    slopes.push_back((series[later] - series[earlier]) / (days[later] - days[earlier]));
  }
  return slopes.size() < 3 ? 0 : median_of(std::move(slopes));
}

/// How far each batch within memory lay above the median level of the week around it.
Series heights_of(const Series& series, const Series& levels, const Timeline& timeline) {
  Series heights(series.size());
  const size_t first = timeline.first_of_last(kMemoryDays);
  const size_t week = kWeek * timeline.pace;
  double around = 0;
  for (size_t i = first; i < series.size(); ++i) {
    if ((i - first) % timeline.pace == 0) {
      around = median_before(levels, std::min(std::max(i + (week + timeline.pace) / 2, week), series.size()), week);
    }
    heights[i] = series[i] - around;
  }
  return heights;
}

std::vector<Series> sorted_by_slot(const Series& heights, std::span<const size_t> slots, size_t first) {
  std::vector<Series> by_slot(std::ranges::max(slots) + 1);
  for (size_t i = first; i < heights.size(); ++i) by_slot[slots[i]].push_back(heights[i]);
  for (Series& of_slot : by_slot) std::ranges::sort(of_slot);
  return by_slot;
}

double median_of_sorted(const Series& sorted) {
  return sorted.empty() ? 0 : std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

double median_of_sorted_without(const Series& sorted, double own) {
  if (sorted.size() < 2) return 0;
  const auto other = [&](size_t i) { return sorted[i] < own ? sorted[i] : sorted[i + 1]; };
  return std::midpoint(other((sorted.size() - 2) / 2), other((sorted.size() - 1) / 2));
}

struct Offsets {
  /// What the rhythm adds to each batch, and to the one being judged.
  Series of_batch;
  /// The same by its peers alone, without which the past would seem easier to foresee than it was.
  Series by_others;
};

Offsets offsets_of(const Series& series, const Timeline& timeline, Rhythm rhythm) {
  Offsets offsets{.of_batch = Series(series.size() + 1), .by_others = Series(series.size())};
  if (rhythm == Rhythm::None) return offsets;
  std::vector<size_t> slots(series.size() + 1);
  for (size_t i = 0; i < slots.size(); ++i) slots[i] = timeline.slot(rhythm, i);
  Series levels = series;
  // The level is clearer once the rhythm is roughly known, and then so is the rhythm.
  for (int pass = 0; pass < 2; ++pass) {
    const Series heights = heights_of(series, levels, timeline);
    const std::vector<Series> by_slot = sorted_by_slot(heights, slots, timeline.first_of_last(kMemoryDays));
    for (size_t i = 0; i < slots.size(); ++i) offsets.of_batch[i] = median_of_sorted(by_slot[slots[i]]);
    for (size_t i = 0; i < series.size(); ++i) {
      levels[i] = series[i] - offsets.of_batch[i];
      offsets.by_others[i] = median_of_sorted_without(by_slot[slots[i]], heights[i]);
    }
  }
  return offsets;
}

/// The level of the `count` batches before a past one. The first few have too little before them, and go by each other.
double level_facing(const Series& levels, size_t batch, size_t count, size_t start) {
  if (start > 0 && batch > start) return median_before(levels, batch, count, start);
  if (batch >= kLateBatches) return median_before(levels, batch, count);
  Series others(levels.begin(), levels.begin() + std::min(kLateBatches + 1, levels.size()));
  others.erase(others.begin() + batch);
  return median_of(std::move(others));
}

}  // namespace

Course fit_course(const Series& series, const Timeline& timeline, Rhythm rhythm) {
  const size_t now = timeline.now();
  Course course{.levels = series, .errors = Series(now), .trend = trend_of(series, timeline)};
  Series as_of_now = series;
  for (size_t i = 0; i < now; ++i) as_of_now[i] += course.trend * (timeline.days[now] - timeline.days[i]);

  const Offsets offsets = offsets_of(as_of_now, timeline, rhythm);
  Series flat = as_of_now;
  for (size_t i = 0; i < now; ++i) {
    flat[i] -= offsets.of_batch[i];
    course.levels[i] -= offsets.of_batch[i];
  }
  const size_t first = timeline.first_of_last(kMemoryDays);
  const size_t settled_batches = kSettledDays * timeline.pace;
  double settled = 0;
  for (size_t i = first; i < now; ++i) {
    if ((i - first) % timeline.pace == 0) settled = level_facing(flat, i, settled_batches, timeline.start);
    const double level = as_of_now[i] - offsets.by_others[i];
    const double of_late = level_facing(flat, i, kLateBatches, timeline.start);
    course.errors[i] = level - (std::abs(level - settled) < std::abs(level - of_late) ? settled : of_late);
  }
  course.offset = offsets.of_batch[now];
  course.settled = course.offset + median_before(flat, now, settled_batches, timeline.start);
  course.of_late = course.offset + median_before(flat, now, kLateBatches, timeline.start);
  course.without_trend = course.offset + median_before(course.levels, now, kLateBatches, timeline.start);
  return course;
}

Rhythm best_rhythm(std::span<const Series> all, const Timeline& timeline) {
  if (timeline.rhythms.size() == 1) return timeline.rhythms.front();
  const size_t first = timeline.first_of_last(kMemoryDays);
  std::vector<Series> misses;
  Series medians;
  for (const Rhythm rhythm : timeline.rhythms) {
    Series& of_rhythm = misses.emplace_back(timeline.now() - first);
    for (const Series& series : all) {
      const Course course = fit_course(series, timeline, rhythm);
      for (size_t i = 0; i < of_rhythm.size(); ++i) of_rhythm[i] += std::abs(course.errors[first + i]);
    }
    medians.push_back(median_of(of_rhythm));
  }
  // A series with no noise has a median error of 0, and its misses must still count.
  const double greatest = std::max(kGreatestMiss * std::ranges::min(medians), 0.1);
  Series costs;
  for (const Series& of_rhythm : misses) {
    double& cost = costs.emplace_back();
    for (const double miss : of_rhythm) cost += std::min(miss, greatest);
  }
  const double enough = std::ranges::min(costs) * kAsGood + 1e-9;
  return timeline.rhythms[std::ranges::find_if(costs, [&](double cost) { return cost <= enough; }) - costs.begin()];
}

std::vector<size_t> peers_of(const Timeline& timeline, Rhythm rhythm) {
  const size_t slot = timeline.slot(rhythm, timeline.now());
  std::vector<size_t> peers;
  for (size_t i = timeline.first_of_last(kMemoryDays); i < timeline.now(); ++i) {
    if (timeline.slot(rhythm, i) == slot) peers.push_back(i);
  }
  return peers;
}

std::vector<size_t> precedents(const Timeline& timeline, Rhythm rhythm, const std::vector<bool>& is_outlier) {
  std::vector<size_t> batches = peers_of(timeline, rhythm);
  if (batches.size() >= kEnoughPeers) {
    batches.clear();
  } else if (batches.empty()) {
    for (size_t i = timeline.first_of_last(kWeek); i < timeline.now(); ++i) batches.push_back(i);
  }
  // A habit that has just begun is not yet in the best rhythm, but shows in the finest.
  for (const Rhythm tried : {rhythm, timeline.rhythms.back()}) {
    const std::vector<size_t> peers = peers_of(timeline, tried);
    if (peers.size() < 2) continue;
    const size_t last = peers.back();
    const size_t before = peers[peers.size() - 2];
    const bool is_interrupted = last + 1 < timeline.now() && before + 1 < last;
    if (is_interrupted && is_outlier[before] && is_outlier[last]) batches.push_back(last);
  }
  std::erase_if(batches, [&](size_t batch) { return batch < timeline.start; });
  return batches;
}

}  // namespace sluice::monitor
