#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/os/descriptor.h"
#include "exec/native/keys/entry.h"

namespace sluice {

inline constexpr size_t kPartitions = 256;

inline size_t partition_of(uint64_t hash) { return hash >> 56; }

/// One thread's entries, sorted by the top bits of their keys' hashes. Past its quota it moves them to a temporary
/// file.
class Partitions {
 public:
  explicit Partitions(uint64_t quota) : quota_(quota) {}
  Partitions(const Partitions&) = delete;
  ~Partitions();

  /// The entry stays where it is until the next spill.
  [[gnu::always_inline]] Entry append(uint64_t hash, RowId row, std::string_view key) {
    const size_t partition = partition_of(hash);
    const size_t size = Entry::size_for(key);
    Cursor& cursor = cursors_[partition];
    if (size > static_cast<size_t>(cursor.end - cursor.at)) [[unlikely]]
      add_chunk(partition, size);
    char* const at = cursor.at;
    cursor.at += size;
    ++cursor.entries;
    // With this many streams, the processor does not fetch ahead by itself.
    __builtin_prefetch(at + 128, 1);
    return Entry::write(at, row, key);
  }

  /// Spills if it is past its quota, and tells whether it did.
  bool spill_if_full();

  [[nodiscard]] uint64_t entries(size_t partition) const { return cursors_[partition].entries; }
  [[nodiscard]] uint64_t spilled_bytes(size_t partition) const;

  /// Calls `visit(run, lasting)` with runs of whole entries. A run read back from the file, into `scratch`, does not
  /// last beyond the call. Any thread may call this once the appending is over.
  void each_run(size_t partition, Buffer<char>& scratch, const std::function<void(std::span<char>, bool)>& visit) const;

 private:
  struct Cursor {
    char* at = nullptr;
    char* end = nullptr;
    uint64_t entries = 0;
  };
  struct Extent {
    uint64_t offset;
    size_t size;
  };

  void add_chunk(size_t partition, size_t least);
  [[nodiscard]] size_t next_slab_size() const;
  char* allocate(size_t size);
  [[nodiscard]] std::span<char> filled(size_t partition, size_t chunk) const;

  uint64_t quota_;
  std::array<Cursor, kPartitions> cursors_;
  /// The last of each ends at its cursor.
  std::array<std::vector<std::span<char>>, kPartitions> chunks_;

  std::vector<std::span<char>> slabs_;
  size_t slab_ = 0;
  size_t slab_used_ = 0;
  uint64_t allocated_ = 0;

  std::shared_ptr<const Descriptor> file_;
  std::array<std::vector<Extent>, kPartitions> extents_;
};

}  // namespace sluice
