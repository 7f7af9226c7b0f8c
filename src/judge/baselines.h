#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "monitor/observation.h"
#include "result/snapshot.h"
#include "sluice/result.h"

namespace sluice {

struct PlannedCheck;

/// One that has not ended.
struct StandingWaiver {
  Waiver waiver;
  /// The worst failure that it covers.
  Extent limit;
};

/// What a monitor has seen of one figure.
struct WatchedPast {
  struct Seen {
    monitor::Occasion occasion;
    Snapshot snapshot;
  };

  /// Before this batch or scan, oldest first.
  std::vector<Seen> earlier;
  /// The Snapshot::digest of this batch when someone accepted it. Empty if nobody has.
  std::string accepted;
};

/// What the history gives a check to be judged by.
struct Baseline {
  /// Its first figure in recent passing scans.
  std::vector<uint64_t> counts;
  /// Why the history could not say. The check then cannot run.
  std::string error;
  std::optional<StandingWaiver> waiver;
  /// For a monitor: one for each of its figures.
  std::vector<WatchedPast> watched;
  /// For a monitor of masked groups or values: the secret in their digests. Empty if the history has none.
  std::string secret;
};

/// Only the checks that need the past or have a waiver are in it.
using Baselines = std::map<const PlannedCheck*, Baseline>;

/// An empty one for any other check.
inline const Baseline& baseline_of(const Baselines& baselines, const PlannedCheck& check) {
  static const Baseline none;
  const auto found = baselines.find(&check);
  return found != baselines.end() ? found->second : none;
}

}  // namespace sluice
