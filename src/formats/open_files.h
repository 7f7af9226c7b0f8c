// Opens files as a table, each with the reader of its format.
#pragma once

#include <memory>

#include "store/locate.h"
#include "table/table.h"

namespace sluice {

/// Throws Error if a file cannot be read, or if the files are evidently not one table.
std::unique_ptr<Table> open_files(const FileListing& listing, const OpenRequest& open_request);

}  // namespace sluice
