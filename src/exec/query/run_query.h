#pragma once

#include "measure/execute.h"

namespace sluice {

/// Takes a Query: in the database where all its tables live, or else in embedded DuckDB. It sets Metric::own and
/// Metric::null_words. Throws Error.
Metric run_query(const Plan& plan, const Query& query, const Resources& resources);

}  // namespace sluice
