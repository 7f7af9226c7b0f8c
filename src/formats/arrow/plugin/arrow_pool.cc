#include "formats/arrow/plugin/arrow_pool.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "formats/arrow/plugin/arrow_io.h"

namespace sluice {

arrow::Status ArrowPool::Allocate(int64_t size, int64_t alignment, uint8_t** out) {
  if (size < 0 || static_cast<size_t>(alignment) > SpillPool::kAlignment)
    return arrow::Status::Invalid("a size is out of range");
  // Compression can make this much of so small a file, but damage is the likelier cause if it cannot be had.
  const bool suspect = size > (256 << 20) && static_cast<uint64_t>(size) / 1000 > file_size_;
  try {
    *out = reinterpret_cast<uint8_t*>(pool_.allocate(size));
  } catch (const std::bad_alloc&) {
    return suspect ? arrow::Status::Invalid("a size is out of range") : arrow::Status::OutOfMemory("out of memory");
  } catch (const Error& error) {
    return suspect ? arrow::Status::Invalid("a size is out of range") : carry(error);
  }
  total_bytes_ += size;
  ++allocations_;
  return arrow::Status::OK();
}

arrow::Status ArrowPool::Reallocate(int64_t old_size, int64_t new_size, int64_t alignment, uint8_t** block) {
  uint8_t* moved = nullptr;
  ARROW_RETURN_NOT_OK(Allocate(new_size, alignment, &moved));
  std::memcpy(moved, *block, std::min(old_size, new_size));
  Free(*block, old_size, alignment);
  *block = moved;
  return arrow::Status::OK();
}

void ArrowPool::Free(uint8_t* block, int64_t size, int64_t /*alignment*/) {
  pool_.release(reinterpret_cast<char*>(block), size);
}

}  // namespace sluice
