#pragma once

#include "exec/query/query_answer.h"
#include "measure/execute.h"

namespace sluice {

/// Runs a query in embedded DuckDB, on tables of any source that can be scanned. It adds the doubtful words that it
/// took for missing values to `null_words`. Throws QueryFailure, or Error if a table or a column cannot be read.
QueryAnswer run_embedded(const Plan& plan, const Query& query, const Resources& resources,
                         decltype(Metric::null_words)& null_words);

}  // namespace sluice
