// What a Query asks, and what it is answered.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/expr.h"
#include "measure/query_text.h"
#include "value/time.h"

namespace sluice {

/// A column as a query sees it.
struct QueryColumn {
  std::string name;
  /// Without the space around it, unless the query writes that too.
  std::string name_in_query;
  /// Bound. They differ in a word such as `NA`, which may be text or stand for a missing value.
  ExprPtr words_as_text;
  ExprPtr words_as_missing;
  /// Whether the query holds its name.
  bool is_named = false;
  /// Whether it has a `types` entry.
  bool is_declared = false;
  /// The options that may make its values other than a database has them, in words. Empty if there is none.
  std::string changed_by;
};

struct QueryTerms {
  /// Its tables are those of the Query, in the same order.
  QueryText text;
  /// So many rows pass, and none of them is then shown.
  uint64_t rows_allowed = 0;
  /// Even if all its tables live in one database.
  bool runs_in_duckdb = false;

  // Set by the planner.
  /// For each table.
  std::vector<std::vector<QueryColumn>> columns;
  Value now;
  /// That of the check's own table.
  Zone zone;
  size_t rows_shown = 0;
  /// Whether a table that it reads has a mask. Nothing tells what a query makes of a value.
  bool shows_counts_only = false;
};

struct QueryRows {
  uint64_t count = 0;
  /// No more than QueryTerms::rows_shown.
  std::vector<NamedCells> first;
  bool are_masked = false;
};

/// In an error, all that follows this is a database's own words, which may quote a value in any way.
inline constexpr std::string_view kQueryFailed = "the query failed";

}  // namespace sluice
