// The hashes of a batch's keys. They only ever rule a batch out: one that may share a key is read, and compared for
// real.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "measure/measure.h"
#include "table/table.h"

namespace sluice {

/// Hashes are dealt into slices by their top bits, so that what is compared at one time fits the cache.
inline constexpr size_t kKeySlices = 256;

struct KeyHashes {
  struct Slice {
    /// The low half of each hash, which is nearly always enough to tell, and the high half beside it.
    std::vector<uint32_t> low;
    std::vector<uint32_t> high;
  };

  /// Only the hashes of keys of the same kinds compare.
  std::string kinds;
  std::array<Slice, kKeySlices> slices;
};

/// Of every key that `key`, which is bound, would assert if it had no filter. Throws Error if the table cannot be read.
KeyHashes hash_keys(const Table& table, const Uniqueness& key, const std::string& name, const Resources& resources);

/// One batch's hashes, ready to be looked in. Any thread may call it.
class KeySieve {
 public:
  /// The hashes must outlive it.
  KeySieve(const KeyHashes& own, const Resources& resources);

  [[nodiscard]] const std::string& kinds() const { return own_.kinds; }
  /// How many slices fit a core's cache together.
  [[nodiscard]] size_t slices_at_a_time() const;

  /// The positions among `low` of the halves that one of its own hashes has.
  [[nodiscard]] std::vector<uint32_t> sift(size_t slice, std::span<const uint32_t> low) const;
  [[nodiscard]] bool has(size_t slice, uint32_t low, uint32_t high) const;
  [[nodiscard]] bool shares_any_with(const KeyHashes& other) const;

 private:
  struct Mesh {
    /// Each low half sets two bits of one word.
    std::vector<uint64_t> words;
    /// An open table of positions in the slice, counted from 1.
    std::vector<uint32_t> slots;
  };

  template <typename Matches>
  bool find(size_t slice, uint32_t low, Matches matches) const;

  const KeyHashes& own_;
  std::array<Mesh, kKeySlices> meshes_;
};

}  // namespace sluice
