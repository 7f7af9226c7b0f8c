#pragma once

#include "exec/sql/queried_table.h"
#include "measure/metric.h"

namespace sluice {

/// Takes a Match of two tables of one database, with up to `examples` rows of each kind of change. Throws
/// Untranslatable before any query has run.
Metric take_match(const Measure& measure, const QueriedTable& ours, const Relation& theirs, size_t examples);

}  // namespace sluice
