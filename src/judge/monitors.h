// What a monitor makes of its figures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/assess.h"
#include "judge/baselines.h"

namespace sluice {

/// The table's place in its series: the date of its batch, or with no batches, the run's present.
monitor::Occasion occasion_of(const TableSpec& table, const Value& now);

/// Why a monitor cannot go on with this measure, if it cannot.
std::optional<std::string> too_many_to_watch(const Measure& measure, const Metric& metric);

Assessment assess_monitor(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                          const std::vector<const Metric*>& metrics, const Baseline& baseline);

}  // namespace sluice
