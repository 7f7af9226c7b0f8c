#pragma once

#include <map>
#include <string>

#include "exec/sql/queried_table.h"
#include "measure/metric.h"

namespace sluice {

/// The id of each example row so far, by what it holds. Rows have no numbers in a database, so that is how a row that
/// fails several checks is known.
using ExampleIds = std::map<std::string, RowId>;

/// Gives `metric`, which has its counts, at most `most` of the rows that fail. The unreadable ones come first.
void fetch_examples(const QueriedTable& table, const Measure& measure, const MeasureSql& sql, size_t most,
                    ExampleIds& ids, Metric& metric);

}  // namespace sluice
