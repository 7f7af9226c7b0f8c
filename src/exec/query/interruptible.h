#pragma once

#include <functional>

#include "base/resources.h"

namespace sluice {

/// Runs `work` on another thread, and keeps the run's heartbeat going meanwhile. If that throws, it calls `interrupt`
/// until the work has ended. Throws what either threw.
void run_interruptibly(const Resources& resources, const std::function<void()>& work,
                       const std::function<void()>& interrupt);

}  // namespace sluice
