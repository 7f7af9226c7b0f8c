// Highway compiles this file once for each instruction set and picks one at run time.
#include "formats/parquet/unpack.h"

// Wider vectors gain nothing on groups of eight.
#define HWY_DISABLED_TARGETS (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_AVX3 | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/parquet/unpack.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each lane picks the four bytes in which its number starts, and drops the bits around it.
void unpack_groups(const uint8_t* packed, unsigned width, size_t groups, uint32_t* out) {
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<uint32_t> numbers;
  HWY_ALIGN uint32_t picks[8];
  HWY_ALIGN uint32_t shifts[8];
  for (unsigned i = 0; i < 8; ++i) {
    // The second half of a group is loaded from its own first byte.
    const unsigned bit = i * width - (i < 4 ? 0 : width / 2 * 8);
    picks[i] = bit / 8 * 0x01010101 + 0x03020100;
    shifts[i] = bit % 8;
  }
  const auto mask = hn::Set(numbers, (1U << width) - 1);
  for (; groups > 0; --groups, packed += width, out += 8) {
    HWY_UNROLL(2)
    for (size_t half = 0; half < 2; ++half) {
      const auto words =
          hn::TableLookupBytes(hn::LoadU(bytes, packed + half * (width / 2)), hn::Load(numbers, picks + 4 * half));
      hn::StoreU(hn::And(hn::Shr(words, hn::Load(numbers, shifts + 4 * half)), mask), numbers, out + 4 * half);
    }
  }
}

}  // namespace
}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {
namespace {

HWY_EXPORT(unpack_groups);

}  // namespace

void unpack_bits(const char* packed, unsigned width, size_t groups, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(unpack_groups)(reinterpret_cast<const uint8_t*>(packed), width, groups, out);
}

}  // namespace sluice
#endif
