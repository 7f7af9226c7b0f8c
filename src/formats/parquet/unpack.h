#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice {

/// A number this wide fits in 32 bits at any position within its first byte.
inline constexpr unsigned kWidestUnpacked = 25;

/// Unpacks groups of eight numbers of `width` bits, the lowest bits first. It may read 16 bytes past them.
void unpack_bits(const char* packed, unsigned width, size_t groups, uint32_t* out);

}  // namespace sluice
