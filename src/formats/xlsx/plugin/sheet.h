#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/xlsx/plugin/package.h"
#include "formats/xlsx/plugin/workbook.h"
#include "table/source.h"

namespace sluice {

/// The rows of a sheet that have values, as CSV. The range that a sheet declares is ignored, since writers get it
/// wrong.
struct SheetRows {
  struct Row {
    /// Counted from 1.
    size_t number = 0;
    size_t fields = 0;
    /// Each field with a comma after it.
    std::string text;
  };

  std::vector<Row> rows;
  /// The most fields in a row.
  size_t width = 0;
};

/// Leaves out the rows of `skip_rows`. Errors call the workbook `name`.
SheetRows read_sheet(Package& package, const Workbook& workbook, const std::string& part, const std::string& name,
                     const OpenRequest& open_request);

/// Throws Error if a sheet's text of this size is too much to keep in memory.
void require_room_for_sheet(uint64_t bytes, const std::string& name, const Resources& resources);

}  // namespace sluice
