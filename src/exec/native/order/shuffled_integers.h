#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "exec/native/order/ordered_store.h"

namespace sluice {

/// Holds back rows whose integers come in no order, at four bytes each. Once all are there, a bit for each integer
/// shows which are consecutive, and only the rows at the ends of those runs have to be sorted.
class ShuffledIntegers {
 public:
  /// One thread may make it take `quota`.
  ShuffledIntegers(unsigned workers, uint64_t quota) : quota_(quota), shares_(workers) {}

  /// Of the rows of a batch at these positions, which ascend. False if they are better sorted as they are.
  bool hold(unsigned worker, RowId first_row, const int64_t* integers, std::span<const uint32_t> positions);
  /// After the scan.
  void give_ends_of_runs(OrderedStore& store, const Resources& resources);

 private:
  struct HeldBatch {
    static constexpr uint32_t kNoValue = UINT32_MAX;

    RowId first_row;
    int64_t least;
    int64_t greatest;
    /// For each row, how far its integer lies above the least.
    std::vector<uint32_t> offsets;

    /// Calls `visit(position, integer)`.
    template <typename Visit>
    void for_each(Visit visit) const {
      for (uint32_t i = 0; i < offsets.size(); ++i) {
        if (offsets[i] != kNoValue) visit(i, least + offsets[i]);
      }
    }
  };
  struct alignas(64) Share {
    std::vector<HeldBatch> batches;
    uint64_t bytes = 0;
  };
  class Runs;

  /// Null if the integers lie too far apart for their bits to be worth the room.
  [[nodiscard]] std::unique_ptr<Runs> find_runs() const;

  uint64_t quota_;
  std::vector<Share> shares_;
};

}  // namespace sluice
