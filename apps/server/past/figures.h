// What a monitor has seen of each of its figures, and what it expected. Pages and the API both call this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/past/tables.h"

namespace sluice::server {

/// One figure, of the whole table or of one group.
struct FigureOverTime {
  struct Point {
    int64_t scan = 0;
    /// Empty for a full scan.
    std::string batch;
    /// The batch's own date, or else when it was scanned.
    std::string time;
    Status status = Status::Learning;
    std::optional<double> value;
    std::optional<double> lowest;
    std::optional<double> highest;
  };

  /// `the median of amount`.
  std::string phrase;
  /// A value for each field of `group_by`.
  std::vector<Cell> group;
  /// Oldest first. There is at least one.
  std::vector<Point> points;
};

/// Over the last `most` batches or scans, with those first whose last point was not as expected. There are none unless
/// the check is a monitor. Throws HttpError (404) if there is no such table.
std::vector<FigureOverTime> figures_over_time(const Workspace& workspace, const TableKey& table,
                                              const std::string& check_id, int64_t most);

}  // namespace sluice::server
