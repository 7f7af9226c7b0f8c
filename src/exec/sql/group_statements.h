// A measure that has a Grouping, as queries for a person to read and run.
#pragma once

#include <string>
#include <vector>

#include "exec/sql/queries.h"

namespace sluice {

struct ExplainedQuery {
  /// What its rows are, as a sentence. Empty where the check's own heading says.
  std::string explanation;
  std::string sql;
};

/// `relations` has one for each table of the plan. Throws Untranslatable.
std::vector<ExplainedQuery> queries_for_groups(const Measure& measure, QueryGives gives,
                                               const std::vector<Relation>& relations);

}  // namespace sluice
