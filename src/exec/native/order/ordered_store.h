#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "exec/native/job.h"
#include "exec/native/order/pile_sorter.h"
#include "exec/native/order/splitters.h"

namespace sluice {

/// Keeps rows within the memory limit, and gives each group's back in order.
///
/// A scan deals rows into piles by the hash of their group, or if there are no groups, by the values of its first
/// batch. A pile that is small is sorted in cache. A larger one is first dealt into pieces that follow each other, as
/// often as it takes, so nothing is ever merged.
class OrderedStore {
 public:
  /// Rows of one group, in order. If the group has more, they come in the worker's next call.
  using Visit = std::function<void(unsigned worker, std::span<const SortItem> rows)>;

  OrderedStore(const RowOrder& order, const JobSetting& setting);

  /// The values and the groups of a batch's rows.
  struct Batch {
    RowId first_row = 0;
    const Point* first = nullptr;
    const Point* last = nullptr;
    /// Null if there are no groups.
    const std::string_view* groups = nullptr;

    [[nodiscard]] std::string_view group_at(uint32_t i) const { return groups != nullptr ? groups[i] : ""; }
    [[nodiscard]] PlacedRow row_at(uint32_t i) const { return {first_row + i, first[i], last[i], group_at(i)}; }
  };
  /// Keeps the rows at these positions.
  void add(unsigned worker, const Batch& batch, std::span<const uint32_t> positions);

  /// How many threads each_group() uses at most.
  [[nodiscard]] unsigned workers() const { return resources_.threads; }
  void each_group(const Visit& visit);

 private:
  struct alignas(64) Appender {
    Buffer<char> bytes;
    Buffer<std::string_view> keys;
    uint64_t bytes_added = 0;
  };

  void choose_splitters(const Batch& batch, std::span<const uint32_t> positions);
  [[nodiscard]] bool can_sort(const Pile& pile) const;
  /// `memory` is for the pieces that it does not spill.
  [[nodiscard]] PartitionsByThread split(const Pile& pile, uint64_t memory) const;
  void visit_pieces(const PartitionsByThread& pieces, uint64_t memory, const Visit& visit);
  /// Sorts them side by side, and visits them in turn.
  void visit_in_turn(std::span<const Pile> piles, const Visit& visit);

  RowOrder order_;
  Resources resources_;
  uint64_t key_quota_;
  /// What one thread may take to sort.
  uint64_t share_;
  PartitionsByThread piles_;
  /// Between the piles, if there are no groups.
  std::optional<Splitters> splitters_;
  std::once_flag splitters_are_chosen_;
  std::vector<Appender> appenders_;
  std::vector<PileSorter> sorters_;
};

}  // namespace sluice
