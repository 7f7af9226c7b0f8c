#pragma once

#include <cstdint>

#include "value/value.h"
#include "yaml/node.h"

namespace sluice {

/// How often a table's batches should come.
struct Cadence {
  /// A Duration, which may be in months.
  Value span;
  /// How long after its period has ended a batch may still be on its way.
  int64_t grace_seconds = 0;
};

/// Throws Error unless it is a minute or more.
Value span_between_batches(const Node& node);

}  // namespace sluice
