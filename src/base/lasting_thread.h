#pragma once

#include <functional>

namespace sluice {

/// Runs `load` on a thread that never ends, waits for it, and throws what it throws. Arrow's allocator, mimalloc, takes
/// the thread that loads it for the main one, and crashes in other threads once that has ended.
void load_on_lasting_thread(std::function<void()> load);

}  // namespace sluice
