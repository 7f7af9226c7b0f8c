#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice {

/// A row of a table: the number of its part, above the row within that part. Ids sort in input order.
using RowId = uint64_t;
inline constexpr int kRowBits = 36;
inline constexpr int kPartBits = 19;
inline constexpr size_t kMostParts = (size_t{1} << kPartBits) - 1;

inline RowId row_id(size_t part, uint64_t row) { return part << kRowBits | row; }
inline size_t part_of(RowId id) { return id >> kRowBits; }
inline uint64_t row_in_part(RowId id) { return id & ((uint64_t{1} << kRowBits) - 1); }

}  // namespace sluice
