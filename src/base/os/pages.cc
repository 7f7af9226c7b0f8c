#include "base/os/pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace sluice::os {
namespace {

size_t bytes_to_boundary(const char* address, size_t alignment) {
  const size_t past = reinterpret_cast<uintptr_t>(address) % alignment;
  return (alignment - past) % alignment;
}

std::span<char> map(size_t size, int flags, int fd) {
  void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, fd, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<char*>(mapped), size};
}

}  // namespace

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

std::span<char> map_huge_pages(size_t size) {
  const size_t whole_pages = (size + kHugePage - 1) / kHugePage * kHugePage;
  // One page more leaves room to start at a boundary.
  const std::span<char> mapped = map(whole_pages + kHugePage, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  const size_t lead = bytes_to_boundary(mapped.data(), kHugePage);
  if (lead > 0) unmap(mapped.first(lead));
  unmap(mapped.subspan(lead + whole_pages));
  const std::span<char> aligned = mapped.subspan(lead, whole_pages);
  madvise(aligned.data(), aligned.size(), MADV_HUGEPAGE);
  return aligned;
}

std::span<char> map_file(int fd, size_t size) { return map(size, MAP_SHARED, fd); }

void unmap(std::span<char> mapping) { munmap(mapping.data(), mapping.size()); }

void evict(std::span<char> mapping) { madvise(mapping.data(), mapping.size(), MADV_DONTNEED); }

void discard(std::span<char> block) {
  const size_t page = page_size();
  const size_t lead = bytes_to_boundary(block.data(), page);
  if (lead >= block.size()) return;
  madvise(block.data() + lead, (block.size() - lead) / page * page, MADV_DONTNEED);
}

void trim_heap() { malloc_trim(0); }

std::shared_ptr<void> keep_open(int fd) {
  void* mapping = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
  if (mapping == MAP_FAILED) return nullptr;
  madvise(mapping, 1, MADV_DONTFORK);
  return {mapping, [](void* address) { munmap(address, 1); }};
}

}  // namespace sluice::os
