// Opens files as a table, each with the reader of its format.
#pragma once

#include <memory>

#include "store/locate.h"
#include "table/table.h"

namespace sluice {

/// Throws Error if a file cannot be read, or if the files are evidently not one table.
std::unique_ptr<Table> open_files(const FileListing& listing, const OpenRequest& open_request);

/// One file by itself.
Table::Part open_part(const FoundFile& found, const OpenRequest& open_request);

}  // namespace sluice
