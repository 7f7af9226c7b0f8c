#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "exec/native/keys/partitions.h"

namespace sluice {

/// One for each thread that appends.
using PartitionsByThread = std::vector<std::unique_ptr<Partitions>>;

/// Calls `visit(entry)` for each entry of a run.
template <typename Visit>
void each_entry(std::span<char> run, Visit visit) {
  for (char* at = run.data(); at < run.data() + run.size();) {
    const Entry entry(at);
    at += entry.size();
    visit(entry);
  }
}

/// What all threads have put in one partition.
struct Pile {
  const PartitionsByThread* sources = nullptr;
  size_t partition = 0;

  [[nodiscard]] uint64_t entries() const {
    uint64_t total = 0;
    for (const auto& source : *sources) total += source->entries(partition);
    return total;
  }

  [[nodiscard]] uint64_t spilled_bytes() const {
    uint64_t total = 0;
    for (const auto& source : *sources) total += source->spilled_bytes(partition);
    return total;
  }
};

}  // namespace sluice
