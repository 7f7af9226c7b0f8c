#pragma once

#include <cstdlib>
#include <string>

namespace sluice::os {

/// Where temporary files go: $TMPDIR, or else /tmp.
inline std::string temporary_folder() {
  const char* setting = std::getenv("TMPDIR");
  return setting != nullptr && *setting != 0 ? setting : "/tmp";
}

}  // namespace sluice::os
