#include "connect/background.h"

#include <exception>
#include <thread>
#include <utility>

namespace sluice {

using std::chrono::milliseconds;
using std::chrono::seconds;

PendingCall in_background(std::function<void()> work) {
  std::promise<void> promise;
  const PendingCall call = promise.get_future();
  std::thread([work = std::move(work), promise = std::move(promise)]() mutable {
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    // What the work holds must be let go before the caller goes on to use the connection.
    work = nullptr;
    if (failure) {
      promise.set_exception(std::move(failure));
    } else {
      promise.set_value();
    }
  }).detach();
  return call;
}

bool ends_within(const PendingCall& call, milliseconds time) {
  return call.wait_for(time) == std::future_status::ready;
}

bool has_ended(const PendingCall& call) { return ends_within(call, milliseconds::zero()); }

bool await(const PendingCall& call, const Resources& resources, const std::function<bool(seconds)>& is_too_long) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Heartbeat heartbeat(resources, "");
  while (!ends_within(call, milliseconds(20))) {
    heartbeat.beat(0);
    if (is_too_long(std::chrono::floor<seconds>(Clock::now() - start))) return has_ended(call);
  }
  return true;
}

bool is_past(seconds waited, seconds limit) { return limit != seconds::zero() && waited >= limit; }

}  // namespace sluice
