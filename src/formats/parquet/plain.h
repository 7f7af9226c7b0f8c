// Parquet's plain encoding. Each function takes `count` values from the front of `bytes`.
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
