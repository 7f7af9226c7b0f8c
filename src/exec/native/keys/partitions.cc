#include "exec/native/keys/partitions.h"

#include <unistd.h>

#include <algorithm>
#include <string>

#include "base/fail.h"
#include "base/os/pages.h"

namespace sluice {
namespace {

using os::kHugePage;

constexpr size_t kLargestRun = size_t{1} << 20;

/// Page faults are the main cost of keeping keys, so all but the first slabs ask for huge pages.
std::span<char> map_slab(size_t size) {
  if (size < kHugePage) return {new char[size], size};
  return os::map_huge_pages(size);
}

/// All that one thread spills goes to one file, so that a thousand sets of keys do not need a thousand descriptors.
std::shared_ptr<const Descriptor> this_threads_file() {
  thread_local std::weak_ptr<const Descriptor> current;
  std::shared_ptr<const Descriptor> file = current.lock();
  if (!file) file = std::make_shared<const Descriptor>(Descriptor::temporary());
  current = file;
  return file;
}

/// Appends to a file, gathering small pieces into one write.
class Appender {
 public:
  explicit Appender(const Descriptor& file) : file_(file), position_(lseek(file.fd(), 0, SEEK_CUR)) {}

  [[nodiscard]] uint64_t position() const { return position_; }

  void append(std::string_view bytes) {
    constexpr size_t kSmall = size_t{16} << 10;
    position_ += bytes.size();
    if (bytes.size() >= kSmall || pending_.size() >= 4 * kSmall) flush();
    if (bytes.size() >= kSmall) {
      file_.write(bytes);
    } else {
      pending_ += bytes;
    }
  }

  void flush() {
    file_.write(pending_);
    pending_.clear();
  }

 private:
  const Descriptor& file_;
  uint64_t position_;
  std::string pending_;
};

}  // namespace

Partitions::~Partitions() {
  for (const std::span<char> slab : slabs_) {
    if (slab.size() < kHugePage) {
      delete[] slab.data();
    } else {
      os::unmap(slab);
    }
  }
}

size_t Partitions::next_slab_size() const {
  constexpr size_t kSmallSlab = size_t{96} << 10;
  if (slabs_.empty() || quota_ < kHugePage) return kSmallSlab;
  if (allocated_ < kHugePage / 4 || quota_ < 4 * kHugePage) return kHugePage / 4;
  return 4 * kHugePage;
}

char* Partitions::allocate(size_t size) {
  while (slab_ < slabs_.size() && size > slabs_[slab_].size() - slab_used_) {
    // The end of a slab that is passed over counts against the quota too.
    allocated_ += slabs_[slab_].size() - slab_used_;
    slab_used_ = 0;
    ++slab_;
  }
  if (slab_ == slabs_.size()) slabs_.push_back(map_slab(std::max(size, next_slab_size())));
  char* const start = slabs_[slab_].data() + slab_used_;
  slab_used_ += size;
  allocated_ += size;
  return start;
}

void Partitions::add_chunk(size_t partition, size_t least) {
  std::vector<std::span<char>>& chunks = chunks_[partition];
  if (!chunks.empty()) chunks.back() = filled(partition, chunks.size() - 1);
  // Chunks start small so that few keys touch little memory. An odd number of cache lines keeps them from sharing sets.
  const size_t largest = std::clamp<uint64_t>(quota_ / kPartitions / 8, 128, 32 << 10);
  const size_t doubled = size_t{128} << std::min<size_t>(chunks.size(), 8);
  constexpr size_t kCacheLine = 64;
  const size_t size = std::max(std::min(doubled, largest) | kCacheLine, least);
  chunks.emplace_back(allocate(size), size);
  cursors_[partition].at = chunks.back().data();
  cursors_[partition].end = chunks.back().data() + size;
}

std::span<char> Partitions::filled(size_t partition, size_t chunk) const {
  const std::span<char> whole = chunks_[partition][chunk];
  return chunk + 1 < chunks_[partition].size() ? whole : std::span(whole.data(), cursors_[partition].at);
}

bool Partitions::spill_if_full() {
  if (allocated_ < quota_) return false;
  if (!file_) file_ = this_threads_file();
  Appender out(*file_);
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    std::vector<Extent>& extents = extents_[partition];
    for (size_t chunk = 0; chunk < chunks_[partition].size(); ++chunk) {
      const std::span<char> run = filled(partition, chunk);
      if (chunk == 0 || extents.back().size + run.size() > kLargestRun) extents.push_back({out.position(), 0});
      out.append({run.data(), run.size()});
      extents.back().size += run.size();
    }
    chunks_[partition].clear();
    cursors_[partition].at = nullptr;
    cursors_[partition].end = nullptr;
  }
  out.flush();
  slab_ = 0;
  slab_used_ = 0;
  allocated_ = 0;
  return true;
}

uint64_t Partitions::spilled_bytes(size_t partition) const {
  uint64_t total = 0;
  for (const Extent& extent : extents_[partition]) total += extent.size;
  return total;
}

void Partitions::each_run(size_t partition, Buffer<char>& scratch,
                          const std::function<void(std::span<char>, bool)>& visit) const {
  for (const Extent& extent : extents_[partition]) {
    if (file_->read_at(extent.offset, scratch.room(extent.size), extent.size) != extent.size)
      fail("a temporary file was cut short");
    visit({scratch.data(), extent.size}, false);
  }
  for (size_t chunk = 0; chunk < chunks_[partition].size(); ++chunk) visit(filled(partition, chunk), true);
}

}  // namespace sluice
