// What DuckDB's plan of a query tells of how it uses text.
#pragma once

#include <string>
#include <string_view>

#include "exec/query/embedded_duckdb.h"

namespace sluice {

/// It changes nothing, and DuckDB hands it on to whatever text is made of a column that has it.
inline constexpr std::string_view kMarkingCollation = "posix";

/// Whether the order of the marked column's texts may decide which rows the query returns. True if that cannot be told.
bool orders_marked_column(EmbeddedDuckdb& database, const std::string& query);

/// Whether it compares text with a number or a date, and has no CAST there. DuckDB then takes `7.4` for the integer 7.
bool rounds_text_to_compare(EmbeddedDuckdb& database, const std::string& query);

}  // namespace sluice
