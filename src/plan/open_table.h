#pragma once

#include <memory>

#include "suite/suite.h"
#include "table/table.h"

namespace sluice {

/// Opens a table's files, frame or database, through its provider.
std::unique_ptr<Table> open_table(const TableSpec& spec, const OpenRequest& open_request);

}  // namespace sluice
