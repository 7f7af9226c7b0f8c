// How the memory limit is shared out.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/resources.h"

namespace sluice {

/// What the readers of one scan may hold together. A very small limit is not taken at its word, since the program
/// itself is larger.
inline uint64_t reader_budget(const Resources& resources) {
  return std::max<uint64_t>(resources.memory_limit / 2, 32 << 20);
}

/// One reader's part of that.
inline uint64_t reader_share(const Resources& resources) { return reader_budget(resources) / resources.threads; }

/// What rows may take on their way into a file.
inline uint64_t writer_budget(const Resources& resources) { return reader_budget(resources) / 2; }

/// How many threads that each hold so much fit in `budget`: at least one, and at most `most`.
inline unsigned threads_within(uint64_t budget, uint64_t each, unsigned most) {
  return std::clamp<uint64_t>(budget / std::max<uint64_t>(each, 1), 1, most);
}

/// The allocator keeps what a thread has freed for that thread, where the next step of a run cannot use it. This gives
/// it back to the system, if the process is anywhere near the limit.
void return_freed_memory(const Resources& resources);

}  // namespace sluice
