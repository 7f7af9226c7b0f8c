// When `--every` next asks for a scan.
#pragma once

#include <chrono>
#include <optional>

#include "history/jobs.h"

namespace sluice::server {

class Schedule {
 public:
  using Clock = std::chrono::steady_clock;

  /// The first turn is one span after `last` was queued, or at once if there was none.
  Schedule(std::chrono::milliseconds span, const std::optional<history::Job>& last);

  [[nodiscard]] Clock::time_point next_turn() const { return next_turn_; }
  [[nodiscard]] bool is_due() const { return next_turn_ <= Clock::now(); }
  /// Drops each turn that has come.
  void move_on();

 private:
  std::chrono::milliseconds span_;
  Clock::time_point next_turn_ = Clock::now();
};

}  // namespace sluice::server
