// When a series' batches came, and so which rhythms it can have and how long it must be watched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "monitor/observation.h"

namespace sluice::monitor {

/// What makes batches peers.
enum class Rhythm : uint8_t { None, Weekday, Hour, HourAndWeekend, HourAndWeekday };

constexpr size_t kWeek = 7;

struct Timeline {
  /// Of the past batches, and then of the one being judged. So are `days`.
  std::vector<Occasion> occasions;
  /// Since the first. Where the calendar tells nothing, each batch counts as a day.
  std::vector<double> days;
  /// Batches to a day, and at least 1.
  size_t pace = 1;
  /// Those worth trying, the simplest first.
  std::vector<Rhythm> rhythms;
  /// How many past batches it takes to judge.
  size_t needed = 0;
  /// The last accepted batch, or else the first. The level owes nothing to those before it.
  size_t start = 0;

  /// The place of the batch being judged, which is also how many came before it.
  size_t now() const { return occasions.size() - 1; }
  /// The first batch of the last so many days.
  size_t first_of_last(size_t count) const;
  /// Peers have the same slot, which is a small number.
  size_t slot(Rhythm rhythm, size_t batch) const;
  /// Those of the batch being judged, as in `Saturdays at 14:00`.
  std::string name_of_peers(Rhythm rhythm) const;
};

Timeline make_timeline(std::vector<Occasion> occasions);

template <typename Batch>
Timeline timeline_of(std::span<const Batch> past, const Batch& now) {
  std::vector<Occasion> occasions;
  occasions.reserve(past.size() + 1);
  for (const Batch& batch : past) occasions.push_back(batch.occasion);
  occasions.push_back(now.occasion);
  return make_timeline(std::move(occasions));
}

}  // namespace sluice::monitor
