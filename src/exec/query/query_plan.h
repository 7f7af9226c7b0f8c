// What DuckDB's plan of a query tells of the uses of one column. The column is marked with a collation that changes
// nothing, and that DuckDB hands on to whatever text is made of it.
#pragma once

#include <string>
#include <string_view>

#include "exec/query/embedded_duckdb.h"

namespace sluice {

inline constexpr std::string_view kMarkingCollation = "posix";

/// Whether the order of the marked column's texts may decide which rows the query returns. True if that cannot be told.
bool orders_marked_column(EmbeddedDuckdb& database, const std::string& query);

}  // namespace sluice
