// A user's query as a database is given it. A null dialect stands for SQLite's.
#pragma once

#include <string>
#include <vector>

#include "exec/sql/dialect.h"
#include "measure/query_terms.h"

namespace sluice {

/// With the run's present wherever it asks for the time.
std::string query_at_present(const QueryTerms& terms, const Dialect* dialect);

/// The same, with each table's name standing for its entry in `froms`, which is a name or a query in brackets.
std::string query_over(const QueryTerms& terms, const std::vector<std::string>& froms, const Dialect* dialect);

/// The query as something to select from.
std::string returned_by(const std::string& query);
std::string counting_rows_of(const std::string& query);
std::string selecting_first_of(const std::string& query, size_t most);

}  // namespace sluice
