// Writes a table to its `publish` and `quarantine` paths.
#pragma once

#include <memory>

#include "plan/planner.h"
#include "publish/destination.h"
#include "publish/failed_rows.h"
#include "store/store.h"
#include "table/failed_rows.h"

namespace sluice {

/// Both of a table's destinations, written in full but not yet visible.
struct Publication {
  /// Null if the table has no such path.
  std::unique_ptr<Staged> quarantine;
  std::unique_ptr<Staged> published;
};

/// Throws Error if a row is set aside and `quarantine` is null.
Publication stage_publication(const PlannedTable& table, const Destination& publish, const Destination* quarantine,
                              const FailedRows& set_aside, const Resources& resources);

}  // namespace sluice
