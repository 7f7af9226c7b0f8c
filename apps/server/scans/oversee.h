// Has a child process do one task, and waits for it.
#pragma once

#include <functional>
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
  /// Once this has said yes, the child is left to finish, however long it takes.
  std::function<bool()> may_record = [] { return false; };
  std::function<void(const Progress&)> on_progress = [](const Progress& /*progress*/) {};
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
