#pragma once

#include <arrow/memory_pool.h>

#include <atomic>
#include <string>

#include "base/spill_pool.h"

namespace sluice {

/// Lets Arrow take its memory from a SpillPool. It must outlive all that it gives.
class ArrowPool : public arrow::MemoryPool {
 public:
  /// `file_size` is that of the file that is being read. It tells a size that is damaged from one that is too large.
  ArrowPool(SpillPool& pool, uint64_t file_size) : pool_(pool), file_size_(file_size) {}

  using MemoryPool::Allocate;
  using MemoryPool::Free;
  using MemoryPool::Reallocate;

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override;
  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment, uint8_t** block) override;
  void Free(uint8_t* block, int64_t size, int64_t alignment) override;

  [[nodiscard]] int64_t bytes_allocated() const override { return static_cast<int64_t>(pool_.allocated()); }
  [[nodiscard]] int64_t total_bytes_allocated() const override { return total_bytes_; }
  [[nodiscard]] int64_t num_allocations() const override { return allocations_; }
  [[nodiscard]] std::string backend_name() const override { return "sluice"; }

 private:
  SpillPool& pool_;
  uint64_t file_size_;
  std::atomic<int64_t> total_bytes_ = 0;
  std::atomic<int64_t> allocations_ = 0;
};

}  // namespace sluice
