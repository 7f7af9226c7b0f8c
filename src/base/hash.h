#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace sluice {

/// For 9 to 16 bytes. Told so, the compiler keeps one branch of XXH3, which is small enough to inline.
[[gnu::flatten]] inline uint64_t hash_of_9_to_16(std::string_view bytes) {
  if (bytes.size() < 9 || bytes.size() > 16) __builtin_unreachable();
  return XXH3_64bits(bytes.data(), bytes.size());
}

/// Only ever used to find candidates: equal hashes are always followed by a comparison of the bytes.
[[gnu::always_inline]] inline uint64_t hash_bytes(std::string_view bytes) {
  const bool has_usual_key_size = bytes.size() >= 9 && bytes.size() <= 16;
  return has_usual_key_size ? hash_of_9_to_16(bytes) : XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace sluice
