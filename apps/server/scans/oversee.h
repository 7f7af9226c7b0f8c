// Has a child process do one task, and waits for it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "server/scans/task.h"
#include "server/scans/time_span.h"

namespace sluice::server {

struct Overseer {
  /// From own_program().
  std::string program;
  /// How long the child may go without a word.
  TimeSpan patience;
  /// Asked many times a second.
  std::function<bool()> wants_to_stop;
  /// Once this has said yes, the child is left to finish that scan, however long it takes.
  std::function<bool()> may_record = [] { return false; };
  std::function<void(const Progress&)> on_progress = [](const Progress& /*progress*/) {};
  /// In a run of batches: a scan has ended, with this number if it was recorded. The child may be stopped again.
  std::function<void(std::optional<int64_t>)> on_scan = [](std::optional<int64_t> /*number*/) {};
};

struct Ending {
  enum class Kind { Answered, Stopped, TimedOut, Died };

  Kind kind = Kind::Answered;
  Answer answer;
  /// How it died, as words that follow "its process".
  std::string death;
};

/// The child is gone when it returns. Throws Error if it cannot be started.
Ending oversee(const Task& task, const Overseer& overseer);

}  // namespace sluice::server
