#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace sluice {

struct PlannedCheck;

/// What the history gives a check that compares with earlier scans.
struct Baseline {
  /// Its first figure in recent passing scans.
  std::vector<uint64_t> counts;
  /// Why the history could not say. The check then cannot run.
  std::string error;
};

/// Only the checks that need one are in it.
using Baselines = std::map<const PlannedCheck*, Baseline>;

/// An empty one for a check that needs none.
inline const Baseline& baseline_of(const Baselines& baselines, const PlannedCheck& check) {
  static const Baseline none;
  const auto found = baselines.find(&check);
  return found != baselines.end() ? found->second : none;
}

}  // namespace sluice
