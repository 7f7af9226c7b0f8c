#pragma once

#include <memory>
#include <string>
#include <vector>

#include "suite/suite.h"
#include "table/table.h"

namespace sluice {

/// Opens a table's files, frame or database, through its provider.
std::unique_ptr<Table> open_table(const TableSpec& spec, const OpenRequest& open_request);

inline std::unique_ptr<Table> open_table(const TableSpec& spec, const OpenRequest& open_request,
                                         const std::vector<std::string>& /*masked*/) {
  return open_table(spec, open_request);
}

}  // namespace sluice
