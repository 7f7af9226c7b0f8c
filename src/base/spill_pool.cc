#include "base/spill_pool.h"

#include <algorithm>
#include <chrono>
#include <new>
#include <system_error>

#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/os/file_system.h"
#include "base/os/pages.h"
#include "base/os/process.h"

namespace sluice {
namespace {

/// The system maps this much of a file at the first touch, so spilling a smaller block would save nothing.
constexpr size_t kSmallestSpilled = size_t{64} << 10;
/// Linux allows a process 65,530 mappings.
constexpr size_t kMostSpilled = 20'000;
/// Below this quota, a page fault matters less than the memory that the allocator keeps for each thread.
constexpr uint64_t kTightQuota = uint64_t{128} << 20;

char* map_temporary_file(size_t size) {
  const Descriptor file = Descriptor::temporary();
  // Without its blocks set aside now, a full disk would be a signal later.
  const std::error_code problem = os::file_system().reserve(file.fd(), size);
  if (problem) fail("cannot keep a page that is past the memory limit in a temporary file: {}", problem.message());
  return os::map_file(file.fd(), size).data();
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
  const bool may_be_spilled = size >= kSmallestSpilled && is_spilling();
  if (may_be_spilled) {
    const bool was_spilled = unmap(block, size);
    if (was_spilled) return;
  }
  if (size >= 4 * kSmallestSpilled && quota_ <= kTightQuota) os::discard({block, size});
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
  char* block = map_temporary_file(size);
  lock.lock();
  spilled_[block] = size;
  in_files_ += size;
  return block;
}

bool SpillPool::unmap(char* block, size_t size) {
  const std::scoped_lock lock(mutex_);
  if (!spilled_.contains(block)) return false;
  spilled_.erase(block);
  os::unmap({block, size});
  in_files_ -= size;
  return true;
}

void SpillPool::shed_pages(const std::stop_token& stop) {
  const uint64_t allowance = std::clamp<uint64_t>(quota_ / 4, 8 << 20, 1 << 30);
  uint64_t least = os::resident_memory().of_files;
  while (!stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const uint64_t resident = os::resident_memory().of_files;
    least = std::min(least, resident);
    if (resident - least < allowance) continue;
    const std::scoped_lock lock(mutex_);
    for (const auto& [block, size] : spilled_) os::evict({block, size});
    least = os::resident_memory().of_files;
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
