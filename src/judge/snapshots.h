// Turns what a monitor has measured into what it can compare and keep.
#pragma once

#include <string>

#include "plan/planner.h"
#include "result/snapshot.h"

namespace sluice {

/// Snapshot::subject. It stays the same when other figures are added to the monitor, or it is given a name.
std::string subject_watched(const Check& check, size_t figure);

/// Whether the monitor's groups, or the values in its distribution, are masked.
bool watches_masked_keys(const PlannedSuite& suite, const PlannedCheck& check);

/// Of one of its figures, with nothing judged yet. A masked part of a key becomes a digest with the `secret` in it.
Snapshot take_snapshot(const PlannedSuite& suite, const PlannedCheck& check, size_t figure, const Metric& metric,
                       const std::string& secret);

/// A part of a Snapshot's key, as a report may show it.
Cell shown_key_part(const std::string& part);

}  // namespace sluice
