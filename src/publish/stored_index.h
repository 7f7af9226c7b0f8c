// A split file stores its named pandas RangeIndex as a column, and the table's other files must then do the same.
#pragma once

#include <string>
#include <vector>

#include "formats/split.h"
#include "table/table.h"

namespace sluice {

/// For a Parquet or an Arrow file.
void split_columnar(const Table::Part& part, const Split& split);

/// For each part, the column that it gains when it is published, or nothing.
std::vector<std::string> indexes_to_store(const Table& table, const std::vector<size_t>& with_bad_rows,
                                          const Resources& resources);

}  // namespace sluice
