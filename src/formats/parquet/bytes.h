// Taking numbers from the front of bytes that may be cut short.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "base/bits.h"
#include "formats/parquet/damage.h"

namespace sluice {

/// Page buffers have this much room after their end, which decoders may read or write but never use.
inline constexpr size_t kPageSlack = 64;

struct CutShort : std::runtime_error {
  CutShort() : std::runtime_error("a page or the footer ends too soon") {}
};

inline std::string_view take(std::string_view& bytes, uint64_t size) {
  if (size > bytes.size()) [[unlikely]]
    throw CutShort();
  const std::string_view taken(bytes.data(), size);
  bytes.remove_prefix(size);
  return taken;
}

template <typename T>
T take(std::string_view& bytes) {
  return load<T>(take(bytes, sizeof(T)).data());
}

/// Bytes that follow their size.
inline std::string_view take_sized(std::string_view& bytes) {
  const auto size = take<uint32_t>(bytes);
  return take(bytes, size);
}

/// Seven bits in each byte, the lowest first. The high bit says that more follow.
inline uint64_t take_varint(std::string_view& bytes) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = take<uint8_t>(bytes);
    number |= uint64_t{byte & 127U} << shift;
    if (byte < 128) return number;
  }
  fail_damaged("a number is too long");
}

}  // namespace sluice
