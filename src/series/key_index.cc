#include "series/key_index.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

#include "base/digest.h"
#include "base/fail.h"
#include "base/hash.h"
#include "base/os/descriptor.h"

namespace sluice {
namespace {

using IndexFinding = KeyIndex::Finding;

template <typename Item>
std::string_view bytes_of_items(std::span<const Item> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

uint64_t checksum_of(std::span<const uint32_t> halves) { return hash_bytes(bytes_of_items(halves)); }

/// A new layout, a new hash or a new encoding of keys takes a new number.
uint64_t stamp_of(const FoundBatch& batch) {
  return hash_bytes(format("1 {} {}", batch.named.name, batch.fingerprint));
}

struct IndexHeader {
  struct Slice {
    /// How many hashes this slice and those before it have.
    uint64_t end;
    uint64_t low_checksum;
    uint64_t high_checksum;
  };

  [[nodiscard]] uint64_t own_checksum() const {
    return hash_bytes({reinterpret_cast<const char*>(this), offsetof(IndexHeader, checksum)});
  }
  [[nodiscard]] uint64_t start_of(size_t slice) const { return slice == 0 ? 0 : slices[slice - 1].end; }

  uint64_t stamp;
  uint64_t kinds;
  std::array<Slice, kKeySlices> slices;
  uint64_t checksum;
};

/// One thread's look at some slices of one file.
class IndexReader {
 public:
  IndexFinding look(const std::filesystem::path& path, uint64_t stamp, const KeySieve& sieve, size_t first,
                    size_t end) {
    const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) return IndexFinding::Unknown;
    const Descriptor file(fd, "");
    try {
      const bool has_header = file.read_at(0, reinterpret_cast<char*>(&header_), sizeof header_) == sizeof header_;
      if (!has_header || header_.checksum != header_.own_checksum() || header_.stamp != stamp)
        return IndexFinding::Unknown;
      return header_.kinds == hash_bytes(sieve.kinds()) ? sift(file, sieve, first, end) : IndexFinding::MayShare;
    } catch (const Error&) {
      return IndexFinding::Unknown;
    }
  }

 private:
  /// `start` counts halves from the first of the low ones. It gives fewer if the file is cut short.
  static std::span<const uint32_t> read(const Descriptor& file, uint64_t start, size_t count, Buffer<uint32_t>& room) {
    uint32_t* halves = room.room(count);
    const size_t bytes = file.read_at(sizeof(IndexHeader) + start * sizeof(uint32_t), reinterpret_cast<char*>(halves),
                                      count * sizeof(uint32_t));
    return {halves, bytes / sizeof(uint32_t)};
  }

  IndexFinding sift(const Descriptor& file, const KeySieve& sieve, size_t first, size_t end) {
    constexpr uint64_t kHalvesAtATime = 16 << 10;
    for (size_t next = first; first < end; first = next) {
      const uint64_t start = header_.start_of(first);
      do {
        ++next;
      } while (next < end && header_.slices[next].end - start <= kHalvesAtATime);
      const std::span<const uint32_t> low = read(file, start, header_.start_of(next) - start, low_);
      if (low.size() != header_.start_of(next) - start) return IndexFinding::Unknown;
      for (size_t slice = first; slice < next; ++slice) {
        const uint64_t count = header_.slices[slice].end - header_.start_of(slice);
        const IndexFinding finding =
            sift_slice(file, sieve, slice, low.subspan(header_.start_of(slice) - start, count));
        if (finding != IndexFinding::SharesNone) return finding;
      }
    }
    return IndexFinding::SharesNone;
  }

  IndexFinding sift_slice(const Descriptor& file, const KeySieve& sieve, size_t slice, std::span<const uint32_t> low) {
    if (checksum_of(low) != header_.slices[slice].low_checksum) return IndexFinding::Unknown;
    const std::vector<uint32_t> positions = sieve.sift(slice, low);
    if (positions.empty()) return IndexFinding::SharesNone;
    const std::span<const uint32_t> high =
        read(file, header_.start_of(kKeySlices) + header_.start_of(slice), low.size(), high_);
    if (high.size() != low.size() || checksum_of(high) != header_.slices[slice].high_checksum)
      return IndexFinding::Unknown;
    const auto is_shared = [&](uint32_t position) { return sieve.has(slice, low[position], high[position]); };
    return std::ranges::any_of(positions, is_shared) ? IndexFinding::MayShare : IndexFinding::SharesNone;
  }

  IndexHeader header_{};
  Buffer<uint32_t> low_;
  Buffer<uint32_t> high_;
};

void write_index(const Descriptor& file, uint64_t stamp, const KeyHashes& hashes) {
  IndexHeader header{.stamp = stamp, .kinds = hash_bytes(hashes.kinds)};
  for (size_t number = 0; number < kKeySlices; ++number) {
    const KeyHashes::Slice& slice = hashes.slices[number];
    header.slices[number] = {header.start_of(number) + slice.low.size(), checksum_of(slice.low),
                             checksum_of(slice.high)};
  }
  header.checksum = header.own_checksum();
  constexpr size_t kBytesAtATime = 256 << 10;
  std::string pending(bytes_of_items(std::span<const IndexHeader>(&header, 1)));
  for (const auto half : {&KeyHashes::Slice::low, &KeyHashes::Slice::high}) {
    for (const KeyHashes::Slice& slice : hashes.slices) {
      pending += bytes_of_items(std::span<const uint32_t>(slice.*half));
      if (pending.size() < kBytesAtATime) continue;
      file.write(pending);
      pending.clear();
    }
  }
  file.write(pending);
}

}  // namespace

std::filesystem::path KeyIndex::path_of(const FoundBatch& batch) const {
  return folder_ / stable_digest(batch.named.name);
}

std::vector<IndexFinding> KeyIndex::look_in(std::span<const FoundBatch> batches, const KeySieve& sieve,
                                            const Resources& resources) const {
  std::vector<IndexFinding> findings(batches.size(), folder_.empty() ? Finding::Unknown : Finding::SharesNone);
  if (folder_.empty()) return findings;
  std::vector<std::filesystem::path> paths;
  for (const FoundBatch& batch : batches) paths.push_back(path_of(batch));
  const size_t at_a_time = sieve.slices_at_a_time();
  const size_t rounds = (kKeySlices + at_a_time - 1) / at_a_time;
  std::vector<IndexReader> readers(resources.threads);
  Heartbeat heartbeat(resources, "");
  // The same slices of all files come together, so that their part of the sieve stays in the cache.
  for_each_index(resources, rounds * batches.size(), [&](unsigned worker, size_t task) {
    const size_t batch = task % batches.size();
    const std::atomic_ref known(findings[batch]);
    if (known != Finding::SharesNone) return;
    const size_t first = task / batches.size() * at_a_time;
    const Finding found = batches[batch].fingerprint.empty()
                              ? Finding::Unknown
                              : readers[worker].look(paths[batch], stamp_of(batches[batch]), sieve, first,
                                                     std::min(first + at_a_time, kKeySlices));
    if (found != Finding::SharesNone) known = found;
    if (worker == 0) heartbeat.beat(0);
  });
  return findings;
}

void KeyIndex::store(const FoundBatch& batch, const KeyHashes& hashes) const {
  if (folder_.empty() || batch.fingerprint.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  // Whoever reads it meanwhile, or after a kill, finds it damaged, which does no harm.
  std::filesystem::remove(path_of(batch), ignored);
  const int fd = open(path_of(batch).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (fd < 0) return;
  try {
    write_index(Descriptor(fd, ""), stamp_of(batch), hashes);
  } catch (const Error&) {
    std::filesystem::remove(path_of(batch), ignored);
  }
}

}  // namespace sluice
