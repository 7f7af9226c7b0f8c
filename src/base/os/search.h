#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace sluice::os {

/// The last of `size` bytes that is `byte`, or null. The standard library has only a search of one byte at a time.
inline const uint8_t* find_last(const uint8_t* bytes, size_t size, uint8_t byte) {
  return static_cast<const uint8_t*>(memrchr(bytes, byte, size));
}

}  // namespace sluice::os
