// What a check's rule makes of its metrics, before `on_fail`, `require_rows` and `--strict` have their say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

struct Assessment {
  std::optional<Finding> finding;
  Figures figures;
  /// Whether it had no row to assert.
  bool lacks_rows = false;
  /// Why part of it could not be judged yet.
  std::optional<std::string> caveat;
  std::vector<std::string> notes;
  std::vector<std::string> absent_fields;
  /// For a monitor: whether it has too little to go by for any of its figures.
  bool is_learning = false;
};

/// As a report may show it, if it comes from a field that is `masked` or not.
Cell shown_figure(const Observed& observed, bool masked);

/// For a rule that counts rows.
Assessment assess_rows(const PlannedTable& table, const PlannedCheck& check, const Metric& metric);

/// For a rule about the whole table.
Assessment assess_figure(const PlannedSuite& suite, const PlannedCheck& check, const Facts& facts);

}  // namespace sluice
