#pragma once

#include <vector>

#include "table/table.h"

namespace sluice {

/// Throws Error, quoting none of its cells, for a CSV file or a sheet whose first line is evidently not a header.
/// Taken for one, that row would go unchecked, the others would seem to hold nothing, and its masked values would be
/// shown as the names of columns. A file of another format that shares no column with the rest is refused too.
void require_headers(const std::vector<Table::Part>& parts, const OpenRequest& open_request);

}  // namespace sluice
