#include "server/scans/schedule.h"

#include <algorithm>

#include "context/run_context.h"
#include "value/time.h"

namespace sluice::server {

Schedule::Schedule(std::chrono::milliseconds span, const std::optional<history::Job>& last) : span_(span) {
  if (!last) return;
  const Int128 nanoseconds = clock_now().exact - time_named(last->queued_at).exact;
  const std::chrono::milliseconds since(static_cast<int64_t>(nanoseconds / 1'000'000));
  // The clock may have been set back.
  next_turn_ += std::clamp(span - since, std::chrono::milliseconds(0), span);
}

void Schedule::move_on() {
  const Clock::time_point now = Clock::now();
  if (next_turn_ <= now) next_turn_ += span_ * ((now - next_turn_) / span_ + 1);
}

}  // namespace sluice::server
