#include "exec/native/order/shuffled_integers.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace sluice {
namespace {

/// It cannot overflow.
uint64_t distance(int64_t from, int64_t to) { return static_cast<uint64_t>(to) - static_cast<uint64_t>(from); }

/// Going by the first few.
bool are_mostly_consecutive(const int64_t* integers, std::span<const uint32_t> positions) {
  constexpr size_t kSample = 64;
  const size_t count = std::min(positions.size(), kSample);
  size_t steps_of_one = 0;
  for (size_t i = 1; i < count; ++i)
    steps_of_one += distance(integers[positions[i - 1]], integers[positions[i]]) == 1 ? 1 : 0;
  return steps_of_one * 2 >= count;
}

}  // namespace

/// A set of integers, as runs of consecutive ones.
class ShuffledIntegers::Runs {
 public:
  /// It takes two bits for each integer of the range.
  Runs(int64_t least, int64_t greatest)
      : least_(least), words_(distance(least, greatest) / 64 + 2), marked_(words_.size()) {}

  void add(int64_t integer) { words_[place_of(integer) / 64] |= bit_at(place_of(integer)); }

  [[nodiscard]] bool is_inside_a_run(int64_t integer) const {
    return has(place_of(integer) - 1) && has(place_of(integer) + 1);
  }

  /// For one that is not inside a run. Of the rows that repeat an integer, only one is marked. Any thread may call it.
  RunEnd mark_for(int64_t integer) {
    const uint64_t place = place_of(integer);
    if (!has(place - 1) && !has(place + 1)) return RunEnd::Neither;
    if ((marked_[place / 64].fetch_or(bit_at(place)) & bit_at(place)) != 0) return RunEnd::Neither;
    return has(place + 1) ? RunEnd::First : RunEnd::Last;
  }

 private:
  static uint64_t bit_at(uint64_t place) { return uint64_t{1} << place % 64; }
  /// There is a place before the least, and one after the greatest.
  [[nodiscard]] uint64_t place_of(int64_t integer) const { return distance(least_, integer) + 1; }
  [[nodiscard]] bool has(uint64_t place) const { return (words_[place / 64] & bit_at(place)) != 0; }

  int64_t least_;
  std::vector<uint64_t> words_;
  std::vector<std::atomic<uint64_t>> marked_;
};

bool ShuffledIntegers::hold(unsigned worker, RowId first_row, const int64_t* integers,
                            std::span<const uint32_t> positions) {
  if (positions.empty() || are_mostly_consecutive(integers, positions)) return false;
  Share& share = shares_[worker];
  const size_t rows = positions.back() + 1;
  const uint64_t bytes = sizeof(HeldBatch) + rows * sizeof(uint32_t);
  // The other half is for the bits.
  if (share.bytes + bytes > quota_ / 2) return false;
  int64_t least = INT64_MAX;
  int64_t greatest = INT64_MIN;
  for (const uint32_t i : positions) {
    least = std::min(least, integers[i]);
    greatest = std::max(greatest, integers[i]);
  }
  if (distance(least, greatest) >= HeldBatch::kNoValue) return false;

  std::vector<uint32_t> offsets(rows, HeldBatch::kNoValue);
  for (const uint32_t i : positions) offsets[i] = static_cast<uint32_t>(distance(least, integers[i]));
  share.batches.push_back({first_row, least, greatest, std::move(offsets)});
  share.bytes += bytes;
  return true;
}

std::unique_ptr<ShuffledIntegers::Runs> ShuffledIntegers::find_runs() const {
  int64_t least = INT64_MAX;
  int64_t greatest = INT64_MIN;
  uint64_t bytes = 0;
  for (const Share& share : shares_) {
    bytes += share.bytes;
    for (const HeldBatch& batch : share.batches) {
      least = std::min(least, batch.least);
      greatest = std::max(greatest, batch.greatest);
    }
  }
  if (distance(least, greatest) / 4 >= bytes) return nullptr;
  auto runs = std::make_unique<Runs>(least, greatest);
  for (const Share& share : shares_) {
    for (const HeldBatch& batch : share.batches)
      batch.for_each([&set = *runs](uint32_t /*position*/, int64_t integer) { set.add(integer); });
  }
  return runs;
}

void ShuffledIntegers::give_ends_of_runs(OrderedStore& store, const Resources& resources) {
  std::vector<unsigned> holders;
  for (unsigned worker = 0; worker < shares_.size(); ++worker) {
    if (!shares_[worker].batches.empty()) holders.push_back(worker);
  }
  if (holders.empty()) return;
  const std::unique_ptr<Runs> runs = find_runs();
  for_each_index(resources, holders.size(), [&](unsigned /*worker*/, size_t holder) {
    Buffer<Point> buffer;
    std::vector<uint32_t> kept;
    Arena arena;
    for (const HeldBatch& batch : std::exchange(shares_[holders[holder]].batches, {})) {
      Point* points = buffer.room(batch.offsets.size());
      kept.clear();
      arena.clear();
      batch.for_each([&](uint32_t position, int64_t integer) {
        if (runs && runs->is_inside_a_run(integer)) return;
        points[position] = point_of_digits(integer, 0, arena);
        if (runs) points[position].run_end = runs->mark_for(integer);
        kept.push_back(position);
      });
      store.add(holders[holder], {batch.first_row, points, points}, kept);
    }
  });
}

}  // namespace sluice
