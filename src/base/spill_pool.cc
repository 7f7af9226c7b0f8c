#include "base/spill_pool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <new>
#include <system_error>

#include "base/fail.h"
#include "base/memory.h"
#include "base/os/descriptor.h"

namespace sluice {
namespace {

/// The system maps this much of a file at the first touch, so spilling a smaller block would save nothing.
constexpr size_t kSmallestSpilled = size_t{64} << 10;
/// Linux allows a process 65,530 mappings.
constexpr size_t kMostSpilled = 20'000;
/// Below this quota, a page fault matters less than the memory that the allocator keeps for each thread.
constexpr uint64_t kTightQuota = uint64_t{128} << 20;

/// Gives the system the whole pages of a block that is about to be freed.
void discard(char* block, size_t size) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t lead = -reinterpret_cast<uintptr_t>(block) % page;
  madvise(block + lead, (size - lead) / page * page, MADV_DONTNEED);
}

}  // namespace

char* SpillPool::allocate(size_t size) {
  if (size >= kSmallestSpilled && in_memory_ + size > quota_) {
    if (char* block = spill(size)) return block;
  }
  char* block = static_cast<char*>(::operator new(size, std::align_val_t{kAlignment}));
  in_memory_ += size;
  return block;
}

void SpillPool::release(char* block, size_t size) {
  if (size >= kSmallestSpilled && in_files_ > 0 && unmap(block, size)) return;
  if (size >= 4 * kSmallestSpilled && quota_ <= kTightQuota) discard(block, size);
  ::operator delete(block, std::align_val_t{kAlignment});
  in_memory_ -= size;
}

char* SpillPool::spill(size_t size) {
  std::unique_lock lock(mutex_);
  if (spilled_.size() >= kMostSpilled) return nullptr;
  try {
    if (!shedder_.joinable()) shedder_ = std::jthread([this](const std::stop_token& stop) { shed_pages(stop); });
  } catch (const std::system_error&) {
    throw std::bad_alloc();
  }
  // Making the file takes long, and pages must be shed meanwhile.
  lock.unlock();
  // Without its blocks set aside now, a full disk would be a signal later.
  const Descriptor file = Descriptor::temporary();
  errno = posix_fallocate(file.fd(), 0, static_cast<off_t>(size));
  if (errno != 0) fail_errno("cannot keep a page that is past the memory limit in a temporary file");
  void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd(), 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  lock.lock();
  spilled_[static_cast<char*>(mapped)] = size;
  in_files_ += size;
  return static_cast<char*>(mapped);
}

bool SpillPool::unmap(char* block, size_t size) {
  const std::scoped_lock lock(mutex_);
  if (spilled_.erase(block) == 0) return false;
  munmap(block, size);
  in_files_ -= size;
  return true;
}

/// A page that is dropped from a shared mapping keeps its contents, and comes back when it is next touched.
void SpillPool::shed_pages(const std::stop_token& stop) {
  const uint64_t allowance = std::clamp<uint64_t>(quota_ / 4, 8 << 20, 1 << 30);
  uint64_t least = Resident::now().of_files;
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const uint64_t resident = Resident::now().of_files;
    least = std::min(least, resident);
    if (resident - least < allowance) continue;
    const std::scoped_lock lock(mutex_);
    for (const auto& [block, size] : spilled_) madvise(block, size, MADV_DONTNEED);
    least = Resident::now().of_files;
  }
}

void SpillBuffer::grow(size_t size) {
  clear();
  // The next page is often a little larger.
  const size_t capacity = size + size / 8;
  bytes_ = pool_.allocate(capacity);
  capacity_ = capacity;
}

void SpillBuffer::clear() {
  if (bytes_ != nullptr) pool_.release(bytes_, capacity_);
  bytes_ = nullptr;
  capacity_ = 0;
}

}  // namespace sluice
