// Looks at what stands at an output's path.
#pragma once

#include <string>

#include "plan/planner.h"
#include "sluice/sluice.h"
#include "store/place.h"

namespace sluice {

/// `a file of 1,234 bytes` or `a folder of 3 files`. Empty if nothing is there.
std::string describe_existing(const Place& place);

/// Whether every file there is empty, or has only a header such as the table's. False if that cannot be told.
bool holds_no_rows(const Place& place, const PlannedTable& table, const Resources& resources);

/// Whether anything is there, even a link that leads nowhere.
bool is_taken(const Place& place);
/// Whether what is there is, or lies in, a quarantine that has a record or has moved to `_earlier/`.
bool holds_held_rows(const Place& place);
/// Whether the file there has the columns that `--failed-rows` adds, and is not known to be a quarantine.
bool holds_failed_rows(const Place& place);
/// Whether the file at a report's path could be a table, as JSON that is no report could.
bool may_hold_data(const Place& report, Format format);

/// A digest of the names, the sizes and the times of the files there, which must be some.
std::string state_of_output(const Place& place);

}  // namespace sluice
