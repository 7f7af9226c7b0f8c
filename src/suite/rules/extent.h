// The ways to measure how far a check fails. Histories store these words.
#pragma once

#include "sluice/result.h"

namespace sluice {

/// Where a figure lies from those that would pass.
enum class Side { Below, Above };

/// The values of Extent::kind.
namespace extents {

// With a figure.
inline constexpr const char* kFailedRows = "failed rows";
inline constexpr const char* kUnreadable = "unreadable values";
inline constexpr const char* kNearMisses = "rows that the filter nearly selects";
inline constexpr const char* kFigure = "figure";
inline constexpr const char* kShare = "share";
inline constexpr const char* kGap = "difference";
inline constexpr const char* kFailedGroups = "failed groups";
inline constexpr const char* kNewest = "newest time";

// With a list.
inline constexpr const char* kFaults = "faults";

// With neither.
inline constexpr const char* kNoFigure = "a figure that cannot be computed";
inline constexpr const char* kNoRows = "no rows to assert";
inline constexpr const char* kNoBaseline = "no baseline";

}  // namespace extents

/// Of a failure that is a list of things, each of which a waiver may cover or not.
Extent extent_of_faults(const std::vector<std::string>& faults);

}  // namespace sluice
