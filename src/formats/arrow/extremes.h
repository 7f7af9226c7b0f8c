#pragma once

#include "formats/arrow/arrow_type.h"

namespace sluice {

/// Changes `type`, at any depth, where `array` holds a value that it would not give rightly. A column with a number
/// too large for a Value becomes one of mixed kinds, in which that number is its digits, as it is in a text file.
/// With `has_infinite_times`, the extremes of a timestamp are infinities.
void make_room_for_extremes(ArrowType& type, const ArrowArray& array, bool has_infinite_times);

}  // namespace sluice
