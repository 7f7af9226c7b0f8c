// What a query may read besides the columns and tables that it names.
#pragma once

#include <vector>

#include "measure/query_tokens.h"

namespace sluice {

/// Throws Error if it calls one of the databases' own functions that read a table or a file which a text names.
void refuse_hidden_reads(const std::vector<QueryToken>& tokens);

/// Whether a column that it does not name may decide which rows it returns. `tables` are the positions of the tokens
/// that name a table to select from.
bool may_use_unnamed_columns(const std::vector<QueryToken>& tokens, const std::vector<size_t>& tables);

/// How far ahead of a table's name its alias stands. 0 if it has none.
ptrdiff_t distance_to_alias(const TokenPlace& table);

}  // namespace sluice
