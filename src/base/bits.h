#pragma once

#include <cstdint>
#include <cstring>

namespace sluice {

/// An item of an array that need not be aligned.
template <typename T>
T load(const void* items, int64_t position = 0) {
  T item;
  std::memcpy(&item, static_cast<const char*>(items) + position * static_cast<int64_t>(sizeof item), sizeof item);
  return item;
}

/// Eight bytes of 0 or 1, the lowest for the lowest bit.
inline uint64_t bits_to_bytes(uint8_t bits) {
  // Copies the byte eight times, keeps bit k of copy k, and carries each into its byte's lowest bit.
  const uint64_t spread = (bits * 0x0101010101010101ULL) & 0x8040201008040201ULL;
  return ((spread + 0x7F7F7F7F7F7F7F7FULL) >> 7) & 0x0101010101010101ULL;
}

}  // namespace sluice
