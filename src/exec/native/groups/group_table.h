#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "measure/statistic_state.h"

namespace sluice {

inline constexpr GroupId kNoGroup = std::numeric_limits<GroupId>::max();

/// Numbers distinct keys from 0, in the order in which it meets them.
class GroupTable {
 public:
  /// It is full at so many groups. A long key takes the room of several.
  explicit GroupTable(uint64_t most_groups);

  /// The hash by which a key's partition is chosen.
  static uint64_t hash_of(std::string_view key);
  static void hash_all(const std::string_view* keys, size_t count, uint64_t* hashes);

  /// Gives each key its group, which is kNoGroup for a new key once the table is full. Returns whether all have one.
  bool number(const std::string_view* keys, size_t count, GroupId* groups);

  [[nodiscard]] size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::string_view key_of(GroupId group) const {
    return {bytes_.data() + starts_[group], bytes_.data() + starts_[group + 1]};
  }
  /// Keeps its memory.
  void clear();

 private:
  /// A short key whole, so that finding it reads nothing else, or else the hash of a long one.
  struct Brief {
    uint64_t head = 0;
    uint32_t tail = 0;
    GroupId group = kNoGroup;

    static Brief of(std::string_view key);
    [[nodiscard]] bool is_whole() const;
    [[nodiscard]] uint64_t hash() const;
  };

  [[nodiscard]] size_t first_slot(const Brief& brief) const { return brief.hash() & mask_; }
  [[nodiscard]] bool holds_another(const Brief& slot, const Brief& wanted, const std::string_view& key) const;
  GroupId add(Brief brief, std::string_view key, Brief& slot);
  void make_room_for(size_t more);

  uint64_t most_groups_;
  std::vector<Brief> slots_;
  size_t mask_ = 0;
  /// The keys, one after another.
  std::string bytes_;
  std::vector<uint64_t> starts_ = {0};
  Buffer<Brief> briefs_;
};

}  // namespace sluice
