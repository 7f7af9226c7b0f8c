// Some of the values that a quantile keeps, in memory or in a temporary file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "base/buffer.h"
#include "base/os/descriptor.h"
#include "measure/statistic_state.h"
#include "measure/statistics/order_keys.h"

namespace sluice {

/// The groups from `first` to `last`, both included.
struct GroupRange {
  GroupId first = 0;
  GroupId last = 0;

  [[nodiscard]] bool is_one_group() const { return first == last; }
  [[nodiscard]] bool holds(GroupId group) const { return group - first <= last - first; }
  [[nodiscard]] bool meets(const GroupRange& other) const { return first <= other.last && other.first <= last; }
};

/// Its items are keys, or Values if its form has none.
struct ValueBlock {
  KeyForm form;
  /// No item is of any other. Unless it is one group, each item has its own noted.
  GroupRange range;
  size_t size = 0;

  // While it is in memory.
  Buffer<int64_t> keys;
  Buffer<Value> values;
  Buffer<GroupId> groups;

  // Once it is spilled: the items, and then their groups.
  std::shared_ptr<const Descriptor> file;
  uint64_t offset = 0;
};

/// Appends blocks to a file that it makes when first asked. Throws Error.
class BlockSpiller {
 public:
  /// `groups` is ascending, or empty for group 0.
  template <typename Item>
  std::shared_ptr<ValueBlock> spill(const KeyForm& form, std::span<const Item> items, std::span<const GroupId> groups) {
    auto block = std::make_shared<ValueBlock>();
    block->form = form;
    if (!groups.empty()) block->range = {groups.front(), groups.back()};
    block->size = items.size();
    block->offset = written_;
    append(std::as_bytes(items));
    if (!block->range.is_one_group()) append(std::as_bytes(groups));
    block->file = file_;
    return block;
  }

 private:
  void append(std::span<const std::byte> bytes);

  std::shared_ptr<const Descriptor> file_;
  uint64_t written_ = 0;
};

/// Gives blocks in a form that includes theirs. What it returns lasts until it is next asked for the same. Throws
/// Error.
class BlockReader {
 public:
  /// `Item` is int64_t if the form has keys, and else Value.
  template <typename Item>
  std::span<const Item> items(const ValueBlock& block, const KeyForm& form) {
    if constexpr (std::is_same_v<Item, Value>) {
      return values(block);
    } else {
      return keys(block, form);
    }
  }
  /// Of a block that has several.
  std::span<const GroupId> groups(const ValueBlock& block);

 private:
  std::span<const int64_t> keys(const ValueBlock& block, const KeyForm& form);
  std::span<const Value> values(const ValueBlock& block);

  Buffer<int64_t> keys_;
  Buffer<Value> values_;
  Buffer<GroupId> groups_;
};

}  // namespace sluice
