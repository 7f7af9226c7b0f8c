#pragma once

#include <span>
#include <vector>

#include "exec/native/order/pile.h"
#include "exec/native/order/row_order.h"
#include "exec/native/order/word_sort.h"

namespace sluice {

/// Sorts piles in memory, one after another.
class PileSorter {
 public:
  explicit PileSorter(const RowOrder& order) : order_(order) {}

  /// What it takes to sort the pile, besides what is in memory already.
  static uint64_t memory_for(const Pile& pile);

  void sort(const Pile& pile);
  /// The rows of each group in the pile that was sorted last, in order.
  [[nodiscard]] const std::vector<std::span<const SortItem>>& groups() const { return groups_; }

 private:
  using Items = std::span<SortItem>;
  /// What is left to order rows by.
  enum class Stage : uint8_t { FirstValue, LastValue, Row };

  Items load(const Pile& pile);
  [[nodiscard]] PlacedRow row_of(const SortItem& item) const { return order_.read(Entry(item.entry)); }
  /// For rows whose groups have one hash.
  void sort_groups(Items items);
  void sort_group(Items items);
  /// For rows of one group that tie in all before the stage.
  void sort_from(Stage stage, Items items);
  void sort_by_value(Stage stage, Items items);
  void sort_by_comparing(Items items) const;

  RowOrder order_;
  Buffer<SortItem> items_;
  Buffer<SortItem> spare_;
  Buffer<char> read_back_;
  Buffer<char> scratch_;
  std::vector<std::span<const SortItem>> groups_;
};

}  // namespace sluice
