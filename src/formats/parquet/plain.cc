#include "formats/parquet/plain.h"

#include <algorithm>

#include "base/vectorised.h"
#include "formats/parquet/bytes.h"

namespace sluice {
namespace {

template <typename Stored, typename Item>
SLUICE_VECTORISED void widen(const char* __restrict from, size_t count, Item* __restrict out) {
  for (size_t i = 0; i < count; ++i) out[i] = load<Stored>(from, i);
}

template <typename Stored, typename Item>
void take_numbers(std::string_view& bytes, size_t count, Item* out) {
  widen<Stored>(take(bytes, count * sizeof(Stored)).data(), count, out);
}

/// Up to eight bytes, big-endian and signed.
int64_t big_endian(const char* from, int width) {
  return static_cast<int64_t>(__builtin_bswap64(load<uint64_t>(from))) >> (64 - 8 * width);
}

/// The nanoseconds of the day, and then the Julian day.
int64_t int96_micros(const char* from) {
  constexpr uint64_t kJulianEpoch = 2'440'588;
  return static_cast<int64_t>((load<uint32_t>(from + 8) - kJulianEpoch) * (kNanosPerDay / 1000) +
                              load<uint64_t>(from) / 1000);
}

}  // namespace

void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, int64_t* out) {
  if (leaf.physical == Physical::Int64) return take_numbers<int64_t>(bytes, count, out);
  if (leaf.physical == Physical::Int32)
    return leaf.is_unsigned ? take_numbers<uint32_t>(bytes, count, out) : take_numbers<int32_t>(bytes, count, out);
  const int width = leaf.physical == Physical::Int96 ? 12 : leaf.width;
  const char* from = take(bytes, count * width).data();
  if (leaf.physical == Physical::Int96) {
    for (size_t i = 0; i < count; ++i) out[i] = int96_micros(from + i * width);
  } else {
    const int low = std::min(width, 8);
    for (size_t i = 0; i < count; ++i) out[i] = big_endian(from + (i + 1) * width - low, low);
  }
}

void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, double* out) {
  leaf.physical == Physical::Double ? take_numbers<double>(bytes, count, out) : take_numbers<float>(bytes, count, out);
}

void take_plain(const Leaf& /*leaf*/, std::string_view& bytes, size_t count, std::string_view* out) {
  std::string_view rest = bytes;
  for (size_t i = 0; i < count; ++i) out[i] = take_sized(rest);
  bytes = rest;
}

bool fits_plain(const Leaf& leaf, std::string_view bytes) {
  if (leaf.physical != Physical::Fixed || leaf.width <= 8) return true;
  const int high = leaf.width - 8;
  int64_t lost = 0;
  for (size_t at = 0; at + leaf.width <= bytes.size(); at += leaf.width)
    lost |= big_endian(&bytes[at], high) ^ (big_endian(&bytes[at + high], 8) >> 63);
  return lost == 0;
}

}  // namespace sluice
