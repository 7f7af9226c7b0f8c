// The `--failed-rows` file: every violating row, as a report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/output_stream.h"
#include "plan/planner.h"
#include "table/failed_rows.h"

namespace sluice {

/// Throws Error unless the path's name tells a format that failed rows can be written in.
void require_failed_rows_format(const std::string& path);

/// Throws Error for a table whose rows stay in their engine.
void require_collectable(const PlannedTable& table);

/// Writes each table's failed rows, or only one's, masked, in the format that `path` names.
void write_failed_rows(const PlannedSuite& suite, const std::vector<FailedRows>& failed, const std::string& path,
                       OutputStream& out, const Resources& resources, std::optional<size_t> only_table = {});

}  // namespace sluice
