// When a float is taken for a half, in rounding. 2.01 / 2 means 1.005, though the float lies just under that.
#pragma once

namespace sluice {

/// A float counts as a half from this share of one. That allows for a few roundings on the way to it, and takes in no
/// other number of 15 digits.
inline constexpr double kShareOfHalf = 0.9999999999999993;
/// From here on a half has more digits than that, and only the half itself counts.
inline constexpr double kLeastWithExactHalf = 1e14;

}  // namespace sluice
