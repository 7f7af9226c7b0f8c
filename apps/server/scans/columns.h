// A table's columns, as a child process finds them and sends them back.
#pragma once

#include <vector>

#include "server/scans/task.h"
#include "server/scans/trials.h"
#include "suite/parsed_suite.h"

namespace sluice::server {

/// Opens the table of Options::table, but reads no row. Throws Error, which quotes no cell, if it cannot.
Words find_columns(const ParsedSuite& suite, const Options& given);

std::vector<ColumnOfTable> columns_in(const Words& found);

}  // namespace sluice::server
