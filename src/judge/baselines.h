#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sluice/result.h"

namespace sluice {

struct PlannedCheck;

/// One that has not ended.
struct StandingWaiver {
  Waiver waiver;
  /// The worst failure that it covers.
  Extent limit;
};

/// What the history gives a check to be judged by.
struct Baseline {
  /// Its first figure in recent passing scans.
  std::vector<uint64_t> counts;
  /// Why the history could not say. The check then cannot run.
  std::string error;
  std::optional<StandingWaiver> waiver;
};

/// Only the checks that need counts or have a waiver are in it.
using Baselines = std::map<const PlannedCheck*, Baseline>;

/// An empty one for any other check.
inline const Baseline& baseline_of(const Baselines& baselines, const PlannedCheck& check) {
  static const Baseline none;
  const auto found = baselines.find(&check);
  return found != baselines.end() ? found->second : none;
}

}  // namespace sluice
