// Finds the items at two neighbouring ranks without sorting, and among more items than there is room for.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "measure/statistics/interpolate.h"

namespace sluice {

/// Up to so many, select_in_place() is quicker than a RankSelection.
inline constexpr size_t kFewItems = 2048;

/// Reorders the items.
template <typename Item, typename Less>
std::pair<Item, Item> select_in_place(std::span<Item> items, size_t lower, size_t upper, Less less) {
  const auto first = items.begin() + lower;
  const auto second = items.begin() + upper;
  std::nth_element(items.begin(), first, items.end(), less);
  if (upper == lower) return {*first, *first};
  if (upper == lower + 1) return {*first, *std::min_element(second, items.end(), less)};
  std::nth_element(first + 1, second, items.end(), less);
  return {*first, *second};
}

/// Works in rounds of two passes. The first draws a sample, from which come two pivots that most likely lie closely
/// around the ranks. The second counts the items up to each pivot, and keeps those between them if there is room. A
/// rank that is not found so is at least known to lie in a narrower range, to which the next round keeps.
///
/// `scan(visit)` calls `visit` with spans that are all the items.
template <typename Item, typename Less, typename Scan>
class RankSelection {
 public:
  /// It holds about `room` items at a time.
  RankSelection(Scan scan, uint64_t count, size_t room)
      : scan_(std::move(scan)), room_(std::max(room, kLeastRoom)), end_(count) {}

  std::pair<Item, Item> select(const QuantileRanks& ranks) {
    std::array<Wanted, 2> wanted = {{{ranks.lower}, {ranks.upper}}};
    while (!wanted[0].item || !wanted[1].item) {
      const auto [low, high] = choose_pivots(wanted[0].item ? ranks.upper : ranks.lower);
      const Split split = split_at(low, high);
      for (Wanted& each : wanted) {
        if (!each.item) each.item = find_or_narrow(each.rank, split);
      }
    }
    return {*wanted[0].item, *wanted[1].item};
  }

 private:
  static constexpr size_t kLeastRoom = 512;

  struct Wanted {
    uint64_t rank;
    std::optional<Item> item = {};
  };

  struct Split {
    Item low;
    Item high;
    // The ranks at which the copies of each pivot start and end.
    uint64_t low_start = 0;
    uint64_t low_end = 0;
    uint64_t high_start = 0;
    uint64_t high_end = 0;
  };

  [[nodiscard]] bool is_in_range(const Item& item) const {
    return (!above_ || less_(*above_, item)) && (!below_ || less_(item, *below_));
  }

  /// Of the items in range. The gaps are random, so that no pattern in the data can skew it.
  void draw_sample() {
    const uint64_t count = end_ - start_;
    const auto ideal = static_cast<size_t>(std::pow(static_cast<double>(count), 2.0 / 3));
    const uint64_t mean_gap = 1 + count / std::clamp(ideal, kLeastRoom, room_);
    const auto next_skip = [&] { return random_() % (2 * mean_gap - 1); };
    uint64_t skip = next_skip();
    held_.clear();
    scan_([&](std::span<const Item> items) {
      if (!above_ && !below_) {
        for (; skip < items.size(); skip += 1 + next_skip()) held_.push_back(items[skip]);
        skip -= items.size();
        return;
      }
      for (const Item& item : items) {
        if (!is_in_range(item) || skip-- > 0) continue;
        held_.push_back(item);
        skip = next_skip();
      }
    });
  }

  std::pair<Item, Item> choose_pivots(uint64_t rank) {
    draw_sample();
    const auto size = static_cast<double>(held_.size());
    const double share = static_cast<double>(rank - start_) / static_cast<double>(end_ - start_);
    // Three standard deviations of where the rank falls in the sample, and a little for the very ends.
    const double margin = 3 * std::sqrt(size * share * (1 - share)) + 2;
    const auto place = [&](double offset) {
      return static_cast<size_t>(std::clamp(size * share + offset, 0.0, size - 1));
    };
    return select_in_place(std::span(held_), place(-margin), place(margin), less_);
  }

  Split split_at(const Item low, const Item high) {
    constexpr size_t kPiece = 256;
    std::array<Item, kPiece> near;
    uint64_t before = 0;
    uint64_t at_low = 0;
    uint64_t between = 0;
    uint64_t up_to_high = 0;
    held_.clear();
    scan_([&](std::span<const Item> items) {
      for (size_t from = 0; from < items.size(); from += kPiece) {
        // Without branches, since no processor could predict them.
        size_t lesser = 0;
        size_t nearby = 0;
        for (const Item item : items.subspan(from, std::min(kPiece, items.size() - from))) {
          const auto is_lesser = static_cast<size_t>(less_(item, low));
          const auto is_greater = static_cast<size_t>(less_(high, item));
          near[nearby] = item;
          nearby += 1 - is_lesser - is_greater;
          lesser += is_lesser;
        }
        before += lesser;
        up_to_high += lesser + nearby;
        for (const Item& item : std::span(near).first(nearby)) {
          if (!less_(low, item)) {
            ++at_low;
          } else if (less_(item, high) && between++ < room_) {
            held_.push_back(item);
          }
        }
      }
    });
    return {low, high, before, before + at_low, before + at_low + between, up_to_high};
  }

  /// Two neighbouring ranks that are both not found lie in the same range, as a pivot would be between them otherwise.
  std::optional<Item> find_or_narrow(uint64_t rank, const Split& split) {
    if (rank < split.low_start) {
      keep_below(split.low, split.low_start);
    } else if (rank < split.low_end) {
      return split.low;
    } else if (rank >= split.high_end) {
      keep_above(split.high, split.high_end);
    } else if (rank >= split.high_start) {
      return split.high;
    } else if (held_.size() == split.high_start - split.low_end) {
      return select_in_place(std::span(held_), rank - split.low_end, rank - split.low_end, less_).first;
    } else {
      keep_above(split.low, split.low_end);
      keep_below(split.high, split.high_start);
    }
    return std::nullopt;
  }

  void keep_above(const Item& item, uint64_t start) {
    above_ = item;
    start_ = start;
  }
  void keep_below(const Item& item, uint64_t end) {
    below_ = item;
    end_ = end;
  }

  Scan scan_;
  Less less_;
  size_t room_;
  // What is still wanted is above the one and below the other, which is the ranks from `start_` to before `end_`.
  std::optional<Item> above_;
  std::optional<Item> below_;
  uint64_t start_ = 0;
  uint64_t end_;
  /// The sample, and then what is between the pivots.
  std::vector<Item> held_;
  /// It decides only how long this takes.
  std::minstd_rand random_;
};

}  // namespace sluice
