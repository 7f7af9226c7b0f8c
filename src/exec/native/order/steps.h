#pragma once

#include "exec/native/order/point.h"
#include "measure/sequence.h"

namespace sluice {

/// How far one value lies beyond another.
struct Steps {
  /// The steps that fall between them.
  __uint128_t skipped = 0;
  /// Whether the distance is a whole number of steps.
  bool is_whole = true;
};

/// For two values of one family, of which `to` is the higher.
Steps steps_between(const Point& from, const Point& to, const SequenceTerms& terms);

}  // namespace sluice
