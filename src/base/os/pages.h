// Memory that is had from the system, or given back to it, without the allocator.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace sluice::os {

inline constexpr size_t kHugePage = size_t{2} << 20;

size_t page_size();

/// At least `size` bytes of zeros, in huge pages if the system has any. Throws std::bad_alloc.
std::span<char> map_huge_pages(size_t size);
/// The first `size` bytes of a file, to read and write. The file may be closed afterwards. Throws std::bad_alloc.
std::span<char> map_file(int fd, size_t size);
/// For the whole of what either gave.
void unmap(std::span<char> mapping);

/// Takes the pages of a mapped file out of the process. They keep their contents, and come back when next touched.
void evict(std::span<char> mapping);
/// Gives the system the whole pages of a block that is about to be freed.
void discard(std::span<char> block);
/// Gives the system what the allocator keeps of freed memory.
void trim_heap();

/// Keeps a readable file open without a descriptor, in this process but not in its children. Null if it cannot.
std::shared_ptr<void> keep_open(int fd);

}  // namespace sluice::os
