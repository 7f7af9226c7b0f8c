// Every value of each of some groups, within a memory limit, so that those at given ranks can be found.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "measure/statistic_state.h"
#include "measure/statistics/interpolate.h"
#include "measure/statistics/value_block.h"

namespace sluice {

/// Values stay as they come until they fill half of the memory. Then they are spilled in the order of their groups, so
/// that a few groups can be read back without the rest. The other half is for that ordering, and for finding ranks.
class KeptValues {
 public:
  explicit KeptValues(uint64_t memory) : memory_(memory) {}

  void grow_to(size_t groups);
  [[nodiscard]] size_t groups() const { return counts_.size(); }
  /// Takes in numbers, or times. `groups` has one for each row, or may be empty if there is only one group.
  void add(const TakenValues& batch, std::span<const GroupId> groups);
  /// Shares the values of another, to which no more are added. Both have one group.
  void share(const KeptValues& other);

  [[nodiscard]] uint64_t count(GroupId group) const { return counts_.at(group); }
  /// Whether a duration was in months, which has no place among the others.
  [[nodiscard]] bool met_months() const { return met_months_; }
  /// After the last add(). It is quickest with the groups in ascending order.
  std::pair<Value, Value> at_ranks(GroupId group, const QuantileRanks& ranks);

 private:
  using Blocks = std::vector<std::shared_ptr<const ValueBlock>>;

  /// The items of some groups, one group after the other.
  template <typename Item>
  struct Gathered {
    std::optional<GroupRange> range;
    Buffer<Item> items;
    /// Where each group's items end.
    std::vector<uint64_t> ends;
  };

  /// How many values fit in half of the memory.
  [[nodiscard]] size_t room() const;
  void open_block();
  void append(const TakenValues& rows, std::span<const GroupId> groups);

  template <typename Item>
  void spill();
  template <typename Item>
  void spill_by_group();
  template <typename Item>
  void gather(std::span<const Blocks::value_type> blocks, GroupRange range, std::span<const uint64_t> counts,
              Gathered<Item>& out);
  template <typename Item>
  std::pair<Item, Item> select(GroupId group, const QuantileRanks& ranks);
  template <typename Item>
  std::span<Item> gathered_items_of(GroupId group);
  template <typename Item, typename Visit>
  void scan_group(GroupId group, const Visit& visit);

  uint64_t memory_;
  /// It includes those of all the blocks.
  KeyForm form_;
  std::vector<uint64_t> counts_;
  bool met_months_ = false;

  /// Those that are spilled come first, unless some are another's.
  Blocks blocks_;
  size_t spilled_blocks_ = 0;
  /// How many values the rest have room for.
  size_t held_ = 0;
  /// The last block, while more may be added to it, and how many it has room for.
  ValueBlock* open_ = nullptr;
  size_t open_room_ = 0;

  BlockSpiller spiller_;
  BlockReader reader_;
  std::tuple<Gathered<int64_t>, Gathered<Value>> gathered_;
};

}  // namespace sluice
