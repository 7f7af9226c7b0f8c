#include "suite/rules/extent.h"

#include "base/digest.h"

namespace sluice {

Extent extent_of_faults(const std::vector<std::string>& faults) {
  Extent extent{.kind = extents::kFaults};
  for (const std::string& fault : faults) extent.faults.push_back(stable_digest(fault));
  return extent;
}

}  // namespace sluice
