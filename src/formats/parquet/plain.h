// Parquet's PLAIN encoding. Each function takes `count` values from the front of `bytes`.
//
//   INT32, INT64, FLOAT, DOUBLE   little-endian, one after another
//   INT96                         the nanoseconds of the day in 8 bytes, and then the Julian day in 4
//   BYTE_ARRAY                    its size in 4 bytes, and then the bytes
//   FIXED_LEN_BYTE_ARRAY          `type_length` bytes. Here it is always a decimal: big-endian and signed
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/parquet/footer.h"

namespace sluice {

/// Not for booleans.
void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, int64_t* out);
void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, double* out);
/// The texts point into `bytes`.
void take_plain(const Leaf& leaf, std::string_view& bytes, size_t count, std::string_view* out);

/// False if one of the values is a decimal of more than 64 bits.
bool fits_plain(const Leaf& leaf, std::string_view bytes);

}  // namespace sluice
