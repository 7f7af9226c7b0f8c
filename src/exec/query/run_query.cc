#include "exec/query/run_query.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "exec/query/embedded_query.h"
#include "exec/query/query_host.h"
#include "exec/query/query_sql.h"
#include "expr/cell_rules.h"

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

/// Whether the suite has it read otherwise than its database would.
bool is_reinterpreted(const QueryColumn& column) {
  const Expr& value = *column.words_as_missing;
  return column.is_named && (value.op != Op::Column || value.cell_rules != nullptr);
}

/// Whether the database holds the very rows and values that the suite's other checks see. Throws Error if not, for a
/// table whose rows cannot leave it.
bool has_tables_as_checked(const Plan& plan, const Query& query) {
  for (size_t i = 0; i < query.tables.size(); ++i) {
    const Plan::Input& input = plan.tables[query.tables[i].position];
    const std::vector<QueryColumn>& columns = query.terms->columns[i];
    const auto changed = std::ranges::find_if(columns, is_reinterpreted);
    if (input.table->residence() != Residence::Engine) {
      if (changed != columns.end() || (input.excluded != nullptr && input.excluded->size() > 0)) return false;
    } else if (changed != columns.end()) {
      fail(
          "a query cannot apply `types`, `null_values`, `trim` or `timezone` to {} in {}, whose rows stay where they "
          "are; convert the column in the frame",
          changed->name, input.name);
    }
  }
  return true;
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
    QueryHost* host = common_host(plan, query);
    const bool runs_there = host != nullptr && has_tables_as_checked(plan, query);
    answer = runs_there ? ask(*host, plan, query, resources) : run_embedded(plan, query, resources, metric.null_words);
  } catch (const QueryFailure& failure) {
    if (!query.terms->shows_counts_only) fail("{}: {}", kQueryFailed, failure.what());
    fail("{}, and the database's own message is not shown, since a table that it reads has a mask", kQueryFailed);
  } catch (const Untranslatable& problem) {
    fail("the query cannot run, since there is no exact SQL for {}", problem.what);
  }
  auto rows = std::make_shared<QueryRows>(answer.count);
  for (const Record& record : answer.first) rows->first.push_back(cells_of(record));
  metric.own = std::move(rows);
  return metric;
}

}  // namespace sluice
