#pragma once

#include "sluice/result.h"
#include "value/value.h"

namespace sluice {

/// The figures between which a check passes, which its charts draw. An end that is missing has no limit.
struct Passing {
  Value lowest;
  Value highest;

  /// For numbers.
  static Passing around(const Value& middle, const Value& distance);

  /// The counts among those numbers.
  [[nodiscard]] Passing counts() const;
  /// What passes both.
  [[nodiscard]] Passing within(const Passing& other) const;
  [[nodiscard]] Limits limits() const;
};

}  // namespace sluice
