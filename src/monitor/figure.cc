#include "monitor/figure.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "monitor/course.h"
#include "monitor/creep.h"
#include "monitor/robust.h"
#include "monitor/scale.h"
#include "monitor/timeline.h"
#include "monitor/tolerance.h"

namespace sluice::monitor {
namespace {

/// A count may always be out by this many rows more.
constexpr double kSpareRows = 2;
/// The room that an extreme has, in that of other figures.
constexpr double kExtremeRoom = 2.5;
/// An outlier within this many times the room may be the start of a turn, and the next batch may follow it.
constexpr double kNearMiss = 1.4;
/// A message gives the range of this many peers, or of twice as many where all batches are peers.
constexpr size_t kPeersShown = 8;

struct Band {
  double lowest = std::numeric_limits<double>::max();
  double highest = std::numeric_limits<double>::lowest();

  void reach(double number) {
    lowest = std::min(lowest, number);
    highest = std::max(highest, number);
  }
};

class FigureJudge {
 public:
  FigureJudge(FigureKind kind, std::span<const Reading> past, const Reading& now, const Timeline& timeline,
              Sensitivity sensitivity)
      : kind_(kind),
        past_(past),
        now_(now),
        timeline_(timeline),
        tolerance_(tolerance_of(sensitivity)),
        scale_(kind, past) {
    for (const Reading& reading : past) places_.push_back(scale_.place_of(reading.value));
    rhythm_ = best_rhythm({&places_, 1}, timeline);
    course_ = fit_course(places_, timeline, rhythm_);
    peers_ = peers_of(timeline, rhythm_);
    measure_noise();
    find_outliers();
  }

  Expectation judge() const {
    const Band band = band_around(centres());
    Expectation result{.finding = Expectation::Finding::Usual,
                       .needed = timeline_.needed,
                       .lowest = band.lowest,
                       .highest = band.highest};
    const double half_width = std::max(band.highest / 2 - band.lowest / 2, std::numeric_limits<double>::min());
    result.distance =
        std::min(std::abs(now_.value - (band.lowest + half_width)) / half_width, std::numeric_limits<double>::max());
    describe_peers(result);
    if (now_.value < band.lowest || now_.value > band.highest) {
      result.finding = Expectation::Finding::Outlier;
    } else if (const std::optional<Creep> creep = slide()) {
      result.finding = Expectation::Finding::Slide;
      result.level_before = within_bounds(scale_.figure_at(creep->before));
      result.batches_ago = creep->batches_ago;
    }
    return result;
  }

 private:
  /// A count goes by the rows that were foreseen, or a collapse would excuse itself.
  double noisiness(const Reading& reading, double foreseen) const {
    return noisiness_of_rows(kind_ == FigureKind::Count ? scale_.figure_at(foreseen) : reading.rows);
  }

  double noisiness_of(size_t batch) const { return noisiness(past_[batch], places_[batch] - course_.errors[batch]); }

  void measure_noise() {
    const bool is_busy = !peers_.empty() && past_[peers_.back()].value != 0;
    std::vector<double> errors;
    for (size_t i = timeline_.first_of_last(kMemoryDays); i < past_.size(); ++i) {
      // Days that are always empty say nothing of the noise on the others.
      const bool is_idle = past_[i].value == 0 && std::abs(course_.errors[i]) < tolerance_.least_change;
      if (is_busy && is_idle && !std::ranges::binary_search(peers_, i)) continue;
      errors.push_back(course_.errors[i] / noisiness_of(i));
    }
    const double noisiness_now = noisiness(now_, course_.of_late);
    const double of_spare_rows =
        kind_ == FigureKind::Count ? kSpareRows / (std::abs(scale_.figure_at(course_.of_late)) + kSpareRows) : 0;
    spread_ = spread_of(errors, std::max(tolerance_.least_change, of_spare_rows) / noisiness_now);
    errors_ = errors.size();
    // A level that rests on a batch or two since an accepted change has their noise too.
    const size_t since_start = past_.size() - timeline_.start;
    room_ = room_for(since_start < kLateBatches ? noisiness_now * std::sqrt(1 + 0.75 / since_start) : noisiness_now);
  }

  /// Half the band's width on the scale.
  double room_for(double noisiness) const {
    const double room = std::hypot(tolerance_.room_for_noise(spread_ * noisiness, errors_), tolerance_.least_change);
    return kind_ == FigureKind::Extreme ? kExtremeRoom * room : room;
  }

  /// Goes through the past as if it had been judged with the noise that is known now.
  void find_outliers() {
    is_outlier_.resize(past_.size());
    Series usual;
    for (size_t i = timeline_.first_of_last(kMemoryDays); i < past_.size(); ++i) {
      if (i == timeline_.start) usual.clear();
      const double room = room_for(noisiness_of(i));
      double miss = i == timeline_.start ? 0 : std::abs(course_.errors[i]);
      if (!usual.empty()) miss = std::min(miss, std::abs(course_.levels[i] - latest_level_));
      is_outlier_[i] = miss > room;
      if (miss <= kNearMiss * room) usual.push_back(course_.levels[i]);
      latest_level_ = median_before(usual, usual.size(), 2);
    }
  }

  /// The places on the scale at which there is reason to expect the figure.
  Band centres() const {
    Band centres;
    centres.reach(course_.settled);
    centres.reach(course_.of_late);
    centres.reach(course_.without_trend);
    centres.reach(course_.offset + latest_level_);
    for (size_t i = timeline_.start; i < past_.size(); ++i) {
      if (past_[i].occasion.lesson == Lesson::Normal) centres.reach(course_.settled + departure_of(i));
    }
    for (const size_t i : precedents(timeline_, rhythm_, is_outlier_)) centres.reach(places_[i]);
    return centres;
  }

  /// From the level of the two weeks around it.
  double departure_of(size_t batch) const {
    const size_t week = kWeek * timeline_.pace;
    const size_t end = std::min(batch + week, past_.size());
    return course_.levels[batch] - median_before(course_.levels, end, 2 * week, timeline_.start);
  }

  Band band_around(const Band& centres) const {
    Band band{scale_.figure_at(centres.lowest - room_), scale_.figure_at(centres.highest + room_)};
    if (kind_ == FigureKind::Count) {
      // Chance spreads a count's root evenly, so by ratio it reaches less far up than down.
      const double room_above = 2 * std::log1p(room_ / 2);
      band = {band.lowest - kSpareRows, scale_.figure_at(centres.highest + room_above) + kSpareRows};
    }
    if (kind_ == FigureKind::Share) {
      const double rows = std::max<double>(now_.rows, 1);
      const double share = within_bounds(scale_.figure_at(course_.of_late));
      // A share that is foreseen to be 0 may only have had too few rows to show.
      const double chance = tolerance_.deviations * std::sqrt((share * (1 - share) + 0.5 / rows) / rows) + 1 / rows;
      band.reach(share - chance);
      band.reach(share + chance);
    }
    return {within_bounds(band.lowest), within_bounds(band.highest)};
  }

  double within_bounds(double figure) const {
    if (kind_ == FigureKind::Share) return std::clamp(figure, 0.0, 1.0);
    return kind_ == FigureKind::Count ? std::max(figure, 0.0) : figure;
  }

  std::optional<Creep> slide() const {
    const double place = scale_.place_of(now_.value);
    const std::optional<Creep> creep =
        creep_of(course_, timeline_, after_last_step(course_, timeline_, is_outlier_, room_), place);
    if (!creep || creep->is_explained) return std::nullopt;
    const double least = std::max(tolerance_.least_slide, room_);
    const double way = creep->lately < creep->before ? -1 : 1;
    const Band as_before = band_around({creep->before, creep->before});
    const bool is_far = way * (creep->lately - creep->before) > least && way * (place - creep->before) > least &&
                        (now_.value < as_before.lowest || now_.value > as_before.highest);
    const bool goes_on = way * (creep->lately - creep->two_weeks_ago) > std::max(kStillSliding * least, room_ / 2);
    return is_far && goes_on ? creep : std::nullopt;
  }

  void describe_peers(Expectation& result) const {
    const bool has_peers = !peers_.empty() && peers_.back() >= timeline_.start;
    const Rhythm rhythm = has_peers ? rhythm_ : Rhythm::None;
    const std::vector<size_t> peers = peers_of(timeline_, rhythm);
    const size_t shown = std::min(peers.size(), rhythm == Rhythm::None ? 2 * kPeersShown : kPeersShown);
    Band had;
    for (const size_t peer : std::span(peers).last(shown)) {
      const bool is_vouched_for = past_[peer].occasion.lesson != Lesson::None;
      const double figure = past_[peer].value;
      const bool is_in_band = figure >= result.lowest && figure <= result.highest;
      if (peer >= timeline_.start && (is_vouched_for || is_in_band || !is_outlier_[peer])) had.reach(figure);
    }
    if (had.lowest > had.highest) had.reach(past_[peers.back()].value);
    result.peers = timeline_.name_of_peers(rhythm);
    result.least_of_peers = had.lowest;
    result.most_of_peers = had.highest;
  }

  FigureKind kind_;
  std::span<const Reading> past_;
  const Reading& now_;
  const Timeline& timeline_;
  Tolerance tolerance_;
  Scale scale_;
  Series places_;
  Rhythm rhythm_ = Rhythm::None;
  Course course_;
  std::vector<size_t> peers_;
  /// The typical error of a figure of many rows, and how many errors it was measured on.
  double spread_ = 0;
  size_t errors_ = 0;
  /// That of the batch being judged.
  double room_ = 0;
  std::vector<bool> is_outlier_;
  /// That of the last two batches that were not far out.
  double latest_level_ = 0;
};

}  // namespace

Expectation expect_figure(FigureKind kind, std::span<const Reading> past, const Reading& now, Sensitivity sensitivity) {
  const Timeline timeline = timeline_of(past, now);
  if (past.size() < timeline.needed) return {.needed = timeline.needed};
  return FigureJudge(kind, past, now, timeline, sensitivity).judge();
}

}  // namespace sluice::monitor
