#include "formats/parquet/plain.h"

#include <algorithm>

#include "base/assert.h"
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

int64_t int96_micros(const char* from) {
  constexpr uint64_t kJulianEpoch = 2'440'588;
  const auto nanos = load<uint64_t>(from);
  const uint64_t days = load<uint32_t>(from + 8) - kJulianEpoch;
  return static_cast<int64_t>(days * (kNanosPerDay / 1000) + nanos / 1000);
}

void take_int96(std::string_view& bytes, size_t count, int64_t* out) {
  constexpr size_t kWidth = 12;
  const char* from = take(bytes, count * kWidth).data();
  for (size_t i = 0; i < count; ++i) out[i] = int96_micros(from + i * kWidth);
}

/// Only the last eight bytes of each are read. fits_plain() has looked at the others.
void take_decimals(int width, std::string_view& bytes, size_t count, int64_t* out) {
  const char* from = take(bytes, count * width).data();
  const int low = std::min(width, 8);
  for (size_t i = 0; i < count; ++i) out[i] = big_endian(from + (i + 1) * width - low, low);
}

}  // namespace

void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, int64_t* out) {
  switch (leaf.physical) {
    case PhysicalType::Int32:
      if (leaf.is_unsigned) return take_numbers<uint32_t>(bytes, count, out);
      return take_numbers<int32_t>(bytes, count, out);
    case PhysicalType::Int64:
      return take_numbers<int64_t>(bytes, count, out);
    case PhysicalType::Int96:
      return take_int96(bytes, count, out);
    case PhysicalType::FixedLenByteArray:
      return take_decimals(leaf.type_length, bytes, count, out);
    case PhysicalType::Boolean:
    case PhysicalType::Float:
    case PhysicalType::Double:
    case PhysicalType::ByteArray:
      break;
  }
  unreachable();
}

void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, double* out) {
  if (leaf.physical == PhysicalType::Float) return take_numbers<float>(bytes, count, out);
  SLUICE_ASSERT(leaf.physical == PhysicalType::Double);
  take_numbers<double>(bytes, count, out);
}

void take_plain(const Leaf& /*leaf*/, std::string_view& bytes, size_t count, std::string_view* out) {
  // A copy, which the compiler can keep in registers, since `out` cannot point to it.
  std::string_view rest = bytes;
  for (size_t i = 0; i < count; ++i) out[i] = take_sized(rest);
  bytes = rest;
}

bool fits_plain(const Leaf& leaf, std::string_view bytes) {
  if (leaf.physical != PhysicalType::FixedLenByteArray || leaf.type_length <= 8) return true;
  const int high = leaf.type_length - 8;
  int64_t lost = 0;
  for (size_t at = 0; at + leaf.type_length <= bytes.size(); at += leaf.type_length) {
    // The high bytes must only repeat the sign of the low eight.
    const int64_t sign = big_endian(&bytes[at + high], 8) >> 63;
    lost |= big_endian(&bytes[at], high) ^ sign;
  }
  return lost == 0;
}

}  // namespace sluice
