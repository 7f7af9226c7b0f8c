// A table's checks as its suite has them now, joined with what its last scan made of them.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "report/html_views.h"
#include "server/editor/checks.h"
#include "server/past/tables.h"

namespace sluice::server {

/// It has `listed`, or `past`, or both.
struct JoinedCheck {
  std::string handle;
  std::string name;
  /// Unset unless the served suite has it now.
  std::optional<ListedCheck> listed;
  /// Null unless the table's last scan had it. It points into the TableOverTime.
  const CheckOverTime* past = nullptr;
  /// Why its last result may not speak for the suite as it is now. Empty if it does.
  std::string caveat;

  [[nodiscard]] View badge() const;
  /// Each leads to its scan.
  [[nodiscard]] std::vector<ChartPoint> points() const;
  [[nodiscard]] View chart() const;
  /// Null if the editor cannot change it.
  [[nodiscard]] View editor_url() const;
};

struct JoinedChecks {
  /// Those that fail come first. Equals are in the suite's order.
  std::vector<JoinedCheck> checks;
  /// Newest first.
  std::vector<ListedChange> changes;
};

JoinedChecks join_checks(const Workspace& workspace, const TableOverTime& table);

/// For files/check_changes.html: the last few. Null if there are none.
View check_changes_view(const std::vector<ListedChange>& changes);

}  // namespace sluice::server
