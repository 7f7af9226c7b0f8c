#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/buffer.h"
#include "exec/native/keys/encode.h"
#include "exec/native/keys/entry.h"

namespace sluice {

/// Finds an Entry by its key. It points to entries and does not grow, so that it can stay in a core's cache.
class KeyTable {
 public:
  /// A pointer in the low 48 bits, under 16 bits of the hash that spare most comparisons.
  class Slot {
   public:
    explicit operator bool() const { return bits_ != 0; }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    [[nodiscard]] Entry entry() const { return Entry(reinterpret_cast<char*>(bits_ & kPointer)); }
    void set(uint64_t hash, Entry entry) {
      bits_ = (hash << 16 & ~kPointer) | reinterpret_cast<uint64_t>(entry.bytes());
    }
    [[nodiscard]] bool may_be(uint64_t hash) const { return ((hash << 16 ^ bits_) & ~kPointer) == 0; }

   private:
    static constexpr uint64_t kPointer = (uint64_t{1} << 48) - 1;
    uint64_t bits_;
  };

  /// `ranked` says that the entries' keys are followed by a rank.
  explicit KeyTable(bool ranked) : ranked_(ranked) {}

  /// Empties it and makes room for so many keys.
  void reset(size_t keys) {
    const size_t slots = std::bit_ceil(keys * 2 + 1);
    std::memset(slots_.room(slots), 0, slots * sizeof(Slot));
    mask_ = slots - 1;
  }

  [[nodiscard]] std::string_view key_of(Entry entry) const { return ranked_ ? without_rank(entry.key()) : entry.key(); }

  [[nodiscard]] const Slot& first_slot(uint64_t hash) const { return slots_[hash & mask_]; }

  /// The slot that holds the key, or the free one where it belongs.
  [[nodiscard, gnu::always_inline]] Slot& find(uint64_t hash, std::string_view key) const {
    for (size_t at = hash & mask_;; at = (at + 1) & mask_) {
      Slot& slot = slots_[at];
      if (!slot || (slot.may_be(hash) && equal_short(key_of(slot.entry()), key))) return slot;
    }
  }

 private:
  bool ranked_;
  Buffer<Slot> slots_;
  size_t mask_ = 0;
};

}  // namespace sluice
