#pragma once

#include "base/resources.h"
#include "context/variables.h"
#include "sluice/options.h"
#include "value/value.h"

namespace sluice {

/// What a run takes from its surroundings. Runs in one process each have their own.
struct RunContext {
  Variables variables;
  /// The time that checks take for the present.
  Value now;
  /// Threads, memory and the way to cancel.
  Resources resources;

  /// From the options, and for what they leave open, from the machine. Throws Error for a bad option.
  static RunContext from(const Options& options);
};

/// Of Options::now, which may be empty for the clock. Throws Error if it is no time.
Value time_named(const std::string& now);

}  // namespace sluice
