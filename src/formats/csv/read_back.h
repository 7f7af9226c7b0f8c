// How a CSV file is read depends on its name and its first records, and publishing may change both.
#pragma once

#include <cstddef>
#include <string>

#include "table/row_set.h"
#include "table/table.h"

namespace sluice {

/// Whether a copy at `path` of the rows that are not `gone` would be read as just those rows. `number` is the part's.
bool csv_reads_back(const Table::Part& part, size_t number, const std::string& path, const RowSet& gone,
                    const OpenRequest& open_request);

}  // namespace sluice
