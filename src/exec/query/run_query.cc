#include "exec/query/run_query.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "exec/query/embedded_query.h"
#include "exec/query/query_host.h"
#include "exec/query/query_sql.h"

namespace sluice {
namespace {

/// Null unless all its tables live in one database.
QueryHost* common_host(const Plan& plan, const Query& query) {
  QueryHost* first = nullptr;
  for (const OtherTable& table : query.tables) {
    auto* host = dynamic_cast<QueryHost*>(plan.tables[table.position].table->parts().front().source.get());
    if (first == nullptr) first = host;
    if (host == nullptr || !first->shares_database_with(*host)) return nullptr;
  }
  return first;
}

/// Throws Error unless the database holds the very rows and values that the suite's other checks see. DuckDB could be
/// given those, but would read the query in another dialect.
void require_tables_as_checked(const Plan& plan, const Query& query) {
  constexpr std::string_view kElsewhere = "write `run_in: duckdb`, and the query in DuckDB's dialect";
  for (size_t i = 0; i < query.tables.size(); ++i) {
    const Plan::Input& input = plan.tables[query.tables[i].position];
    const bool stays = input.table->residence() == Residence::Engine;
    for (const QueryColumn& column : query.terms->columns[i]) {
      if (column.changed_by.empty() || !(column.is_named || query.terms->text.may_use_unnamed_columns)) continue;
      fail("the query runs in the database, which cannot apply {} to {}.{}; convert the column in {}",
           column.changed_by, input.name, column.name,
           stays ? "the frame" : format("the table's `query`, or {}", kElsewhere));
    }
    if (!stays && input.excluded != nullptr && input.excluded->size() > 0)
      fail("the query runs in the database, which still has the rows of {} that are quarantined; {}", input.name,
           kElsewhere);
  }
}

QueryHost* host_of(const Plan& plan, const Query& query) {
  QueryHost* host = query.terms->runs_in_duckdb ? nullptr : common_host(plan, query);
  if (host == nullptr) return nullptr;
  if (host->dialect_of_queries() == nullptr && query.terms->text.has_in_without_brackets)
    fail("the query cannot have a table after IN; write `IN (SELECT * FROM name)`");
  require_tables_as_checked(plan, query);
  return host;
}

QueryAnswer ask(QueryHost& host, const Plan& plan, const Query& query, const Resources& resources) try {
  const QueryTerms& terms = *query.terms;
  std::vector<std::string> froms;
  for (const OtherTable& table : query.tables) {
    const Source& source = *plan.tables[table.position].table->parts().front().source;
    froms.push_back(dynamic_cast<const QueryHost&>(source).rows_to_query(plan, table.position));
  }
  const std::string sql = query_over(terms, froms, host.dialect_of_queries());
  QueryAnswer answer{host.count_rows_of(sql, resources)};
  if (answer.count > terms.rows_allowed && terms.rows_shown > 0)
    answer.first = host.first_rows_of(sql, terms.rows_shown, resources);
  return answer;
} catch (const Error& error) {
  throw QueryFailure(error.what());
}

NamedCells cells_of(const Record& record) {
  NamedCells cells;
  std::map<std::string, int> copies;
  for (const Record::Field& field : record.fields) {
    if (field.child) continue;
    int& copy = copies[field.name];
    ++copy;
    cells.emplace_back(copy == 1 ? field.name : format("{} ({})", field.name, copy), to_cell(field.value));
  }
  return cells;
}

}  // namespace

Metric run_query(const Plan& plan, const Query& query, const Resources& resources) {
  Metric metric;
  QueryAnswer answer;
  try {
    QueryHost* host = host_of(plan, query);
    answer =
        host != nullptr ? ask(*host, plan, query, resources) : run_embedded(plan, query, resources, metric.null_words);
  } catch (const QueryFailure& failure) {
    if (!query.terms->shows_counts_only) fail("{}: {}", kQueryFailed, failure.what());
    fail("{}, and the database's own message is not shown, since a table that it reads has a mask", kQueryFailed);
  } catch (const Untranslatable& problem) {
    fail("the query cannot run, since there is no exact SQL for {}", problem.what);
  }
  auto rows = std::make_shared<QueryRows>(answer.count);
  rows->are_masked = query.terms->shows_counts_only;
  for (const Record& record : answer.first) rows->first.push_back(cells_of(record));
  metric.own = std::move(rows);
  return metric;
}

}  // namespace sluice
