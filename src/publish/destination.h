#pragma once

#include <string>

#include "plan/planner.h"
#include "publish/layout.h"
#include "store/place.h"

namespace sluice {

/// A table's `publish` or `quarantine` path, with the files that go there.
struct Destination {
  /// Where one of the table's files goes, spelled as `path` is.
  [[nodiscard]] std::string path_of(size_t part) const;

  /// As it was given.
  std::string path;
  Place place;
  OutputLayout layout;
};

/// Throws Error if the table could not be written there, whatever the verdict.
void require_writable(const PlannedTable& table, const Destination& destination);

}  // namespace sluice
