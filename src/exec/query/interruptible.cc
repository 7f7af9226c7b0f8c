#include "exec/query/interruptible.h"

#include <chrono>
#include <future>

namespace sluice {

void run_interruptibly(const Resources& resources, const std::function<void()>& work,
                       const std::function<void()>& interrupt) {
  std::future<void> running = std::async(std::launch::async, work);
  const auto has_ended = [&] { return running.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready; };
  Heartbeat heartbeat(resources, "");
  try {
    while (!has_ended()) heartbeat.beat(0);
  } catch (...) {
    // An interruption that comes before the work has started is lost.
    interrupt();
    while (!has_ended()) interrupt();
    throw;
  }
  running.get();
}

}  // namespace sluice
