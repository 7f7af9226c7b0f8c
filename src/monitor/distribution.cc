#include "monitor/distribution.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "monitor/course.h"
#include "monitor/creep.h"
#include "monitor/robust.h"
#include "monitor/shares.h"
#include "monitor/timeline.h"
#include "monitor/tolerance.h"

namespace sluice::monitor {
namespace {

/// Above this, a value's share is followed by ratios, so that a rhythm outlasts a new value that dilutes all others.
constexpr double kRareShare = 0.05;
/// The least slide, in least shifts.
constexpr double kShiftsToSlide = 2;

class MixJudge {
 public:
  MixJudge(ShareTable table, const Timeline& timeline, Sensitivity sensitivity)
      : table_(std::move(table)), timeline_(timeline), tolerance_(tolerance_of(sensitivity)), places_(now().size()) {
    for (size_t value = 0; value < places_.size(); ++value) {
      for (size_t i = 0; i < timeline.now(); ++i) places_[value].push_back(place_of(table_.mixes[i][value]));
    }
    rhythm_ = best_rhythm(places_, timeline);
    for (const Series& series : places_) courses_.push_back(fit_course(series, timeline, rhythm_));
    measure_noise();
  }

  Shift judge() const {
    const std::vector<Mix> mixes = usual_mixes();
    Mix usual = std::ranges::min(mixes, {}, [&](const Mix& mix) { return table_.distance(mix, now()); });
    Shift shift{.finding = Shift::Finding::Usual,
                .needed = timeline_.needed,
                .size = table_.distance(usual, now()),
                .limit = limit_for(timeline_.now()),
                .peers = timeline_.name_of_peers(rhythm_)};
    if (shift.size > shift.limit) {
      shift.finding = Shift::Finding::Outlier;
    } else if (std::optional<Mix> before = before_slide(shift.limit)) {
      shift.finding = Shift::Finding::Slide;
      usual = std::move(*before);
      shift.size = table_.distance(usual, now());
    }
    name_most_moved(usual, shift);
    return shift;
  }

 private:
  const Mix& now() const { return table_.mixes.back(); }

  double place_of(double share) const { return table_.is_cumulative ? share : std::asinh(share / kRareShare); }

  /// Takes the place of each value by its number. They were foreseen apart, so their shares must be made to add up.
  template <typename Place>
  Mix mix_of(const Place& place) const {
    Mix mix;
    for (size_t value = 0; value < places_.size(); ++value) {
      mix.push_back(std::clamp(table_.is_cumulative ? place(value) : std::sinh(place(value)) * kRareShare, 0.0, 1.0));
    }
    const double sum = std::accumulate(mix.begin(), mix.end(), 0.0);
    if (table_.is_cumulative || sum == 0) return mix;
    for (double& share : mix) share /= sum;
    return mix;
  }

  void measure_noise() {
    const size_t first = timeline_.first_of_last(kMemoryDays);
    Series misses;
    Series errors;
    mean_.resize(places_.size());
    for (size_t i = first; i < timeline_.now(); ++i) {
      const Mix foreseen = mix_of([&](size_t value) { return places_[value][i] - courses_[value].errors[i]; });
      misses.push_back(table_.distance(foreseen, table_.mixes[i]));
      errors.push_back(misses.back() / noisiness_of_rows(table_.rows[i]));
      for (size_t value = 0; value < mean_.size(); ++value) mean_[value] += table_.mixes[i][value];
    }
    for (double& share : mean_) share /= errors.size();
    spread_ = spread_of(errors, tolerance_.least_shift / noisiness_of_rows(table_.rows.back()));
    errors_ = errors.size();
    is_outlier_.resize(timeline_.now());
    for (size_t i = first; i < timeline_.now(); ++i) is_outlier_[i] = misses[i - first] > limit_for(i);
  }

  double limit_for(size_t batch) const {
    const double rows = table_.rows[batch];
    const double for_noise = tolerance_.room_for_noise(spread_ * noisiness_of_rows(rows), errors_);
    const double for_chance = table_.chance(mean_, rows, tolerance_.deviations);
    return std::min(std::hypot(std::max(for_noise, for_chance), tolerance_.least_shift), 1.0);
  }

  /// Those that there is reason to expect.
  std::vector<Mix> usual_mixes() const {
    std::vector<Mix> mixes;
    for (const auto centre : {&Course::settled, &Course::of_late, &Course::without_trend}) {
      mixes.push_back(mix_of([&](size_t value) { return courses_[value].*centre; }));
    }
    for (size_t i = timeline_.start; i < timeline_.now(); ++i) {
      if (timeline_.occasions[i].lesson != Lesson::Normal) continue;
      mixes.push_back(table_.mixes[i]);
      mixes.push_back(mix_of([&](size_t value) { return courses_[value].levels[i] + courses_[value].offset; }));
    }
    for (const size_t i : precedents(timeline_, rhythm_, is_outlier_)) mixes.push_back(table_.mixes[i]);
    return mixes;
  }

  std::optional<Mix> before_slide(double limit) const {
    size_t first = 0;
    for (const Course& course : courses_) {
      first = std::max(first, after_last_step(course, timeline_, is_outlier_, tolerance_.least_shift));
    }
    std::vector<Creep> creeps;
    for (size_t value = 0; value < courses_.size(); ++value) {
      const std::optional<Creep> creep = creep_of(courses_[value], timeline_, first, place_of(now()[value]));
      if (!creep) return std::nullopt;
      creeps.push_back(*creep);
    }
    Mix before = mix_of([&](size_t value) { return creeps[value].before; });
    const Mix two_weeks_ago = mix_of([&](size_t value) { return creeps[value].two_weeks_ago; });
    const Mix lately = mix_of([&](size_t value) { return creeps[value].lately; });
    const double least = std::max(kShiftsToSlide * tolerance_.least_shift, limit);
    const double moved = table_.distance(before, lately);
    const bool is_far = moved > least && table_.distance(before, now()) > least;
    const bool goes_on = moved - table_.distance(before, two_weeks_ago) > kStillSliding * least;
    if (!is_far || !goes_on || creeps[most_moved(before, lately)].is_explained) return std::nullopt;
    return before;
  }

  /// Of the values that have names. Of two that moved alike, the one that grew is the likelier cause.
  size_t most_moved(const Mix& from, const Mix& to) const {
    Series moves;
    for (size_t value = 0; value < table_.values.size(); ++value) {
      moves.push_back(std::abs(to[value] - from[value] + 1e-9));
    }
    return std::ranges::max_element(moves) - moves.begin();
  }

  void name_most_moved(const Mix& usual, Shift& shift) const {
    const size_t value = most_moved(usual, now());
    shift.value = table_.values[value];
    shift.is_cumulative = table_.is_cumulative && value > 0;
    shift.share = now()[value];
    shift.usual_share = usual[value];
  }

  ShareTable table_;
  const Timeline& timeline_;
  Tolerance tolerance_;
  /// For each share of a Mix. So are `courses_`.
  std::vector<Series> places_;
  std::vector<Course> courses_;
  Rhythm rhythm_ = Rhythm::None;
  /// Unlike a median, it has the values that are too rare to be in most batches.
  Mix mean_;
  /// The typical error of a batch of many rows, and how many errors it was measured on.
  double spread_ = 0;
  size_t errors_ = 0;
  std::vector<bool> is_outlier_;
};

}  // namespace

Shift expect_distribution(std::span<const Histogram> past, const Histogram& now, Sensitivity sensitivity) {
  const Timeline timeline = timeline_of(past, now);
  if (past.size() < timeline.needed) return {.needed = timeline.needed};
  return MixJudge(share_table(past, now), timeline, sensitivity).judge();
}

}  // namespace sluice::monitor
