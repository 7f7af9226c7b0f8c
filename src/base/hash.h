#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace sluice {

/// Only ever used to find candidates: equal hashes are always followed by a comparison of the bytes.
[[gnu::always_inline]] inline uint64_t hash_bytes(std::string_view bytes) {
  // The branch of XXH3 that most keys take, without the call.
  if (bytes.size() - 9 < 8)
    return XXH3_len_9to16_64b(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), XXH3_kSecret, 0);
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace sluice
