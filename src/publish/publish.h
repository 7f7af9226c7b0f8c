// Writes a table to its `publish` and `quarantine` paths.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "publish/layout.h"
#include "store/staged.h"
#include "table/failed_rows.h"

namespace sluice {

/// A table's `publish` or `quarantine` path, with the files that go there.
struct Destination {
  /// As it was given.
  std::string path;
  Place place;
  OutputLayout layout;
};

/// Both of a table's destinations, written in full but not yet visible.
struct Publication {
  /// Null if the table has no such path.
  std::unique_ptr<Staged> quarantine;
  std::unique_ptr<Staged> published;
};

/// Throws Error if the table could not be written there, whatever the verdict.
void require_writable(const PlannedTable& table, const Destination& destination);

/// `quarantine` may be null if no row is set aside.
Publication stage_publication(const PlannedTable& table, const Destination& publish, const Destination* quarantine,
                              const FailedRows& set_aside, const Resources& resources);

/// Throws Error unless the path's name tells a format that failed rows can be written in.
void require_failed_rows_format(const std::string& path);

/// Writes each table's faulty rows, masked, in the format that `path` names.
void write_failed_rows(const PlannedSuite& suite, const std::vector<FailedRows>& faults, const std::string& path,
                       const Descriptor& out, const Resources& resources);

}  // namespace sluice
