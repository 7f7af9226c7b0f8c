// One value of an Arrow array. A `position` counts the array's own offset, and an `index` does not.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "formats/arrow/arrow_type.h"
#include "value/value.h"

namespace sluice {

/// Text that is not in the array goes in `arena`. A number that no Value can hold is Unreadable, or if the type's kind
/// is Any, a Cell of its digits.
Value arrow_value(const ArrowType& type, const ArrowArray& array, int64_t index, Arena& arena);

/// The text in an array of Views. A view is four words: the size, and then either the text itself, if it fits, or its
/// start, the number of the data buffer that holds it, and its offset there.
inline std::string_view arrow_view(const ArrowArray& array, int64_t position) {
  constexpr int32_t kLongestInline = 12;
  constexpr int kFirstDataBuffer = 2;
  const int32_t* view = static_cast<const int32_t*>(array.buffers[1]) + position * 4;
  const int32_t size = view[0];
  const char* text = size <= kLongestInline
                         ? reinterpret_cast<const char*>(view + 1)
                         : static_cast<const char*>(array.buffers[kFirstDataBuffer + view[2]]) + view[3];
  return {text, static_cast<size_t>(size)};
}

}  // namespace sluice
