#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace sluice {

/// The size that a Snappy block declares. Empty if it could not have that size.
std::optional<size_t> snappy_size(std::string_view block);

/// Room that `out` needs beyond that size.
inline constexpr size_t kSnappySlack = 64;

/// Decompresses at least the first `wanted` bytes of a block, or all of it. False if it is damaged.
/// Much of a Parquet scan's time goes here. The packaged library is slower, and cannot stop early.
bool snappy_decompress(std::string_view block, size_t wanted, char* out);

}  // namespace sluice
