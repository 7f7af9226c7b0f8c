#include "measure/query_terms.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

Judgement judge(uint64_t allowed, const Facts& facts) {
  const QueryRows& returned = *std::get<std::shared_ptr<const QueryRows>>(facts.metrics[0]->own);
  const uint64_t rows = returned.count;
  const Observed observed = Observed::count(rows);
  Judgement judgement = rows <= allowed
                            ? Judgement::passed(observed)
                            : Judgement::failed(observed, Side::Above, "the query returns " + counted(rows, "row"));
  if (rows > allowed && returned.are_masked)
    judgement.note = "its rows are not shown, since a table that it reads has a mask";
  judgement.failed_rows = rows;
  judgement.extent = Extent{extents::kFailedRows, std::to_string(rows)};
  judgement.passing = {.highest = Value::integer(allowed)};
  return judgement;
}

Claim build(const Arguments& arguments) {
  auto terms = std::make_shared<QueryTerms>();
  const Node& text = arguments.get("query");
  const std::string& sql = text.as_text();
  try {
    terms->text = read_query(sql);
  } catch (const Error& error) {
    text.fail(error.what());
  }
  if (const Node* most = arguments.find("max_failed_rows")) terms->rows_allowed = most->as_count();
  terms->runs_in_duckdb = arguments.chosen("run_in") == "duckdb";
  Query query{.terms = terms};
  for (const QueryText::TableName& table : terms->text.tables) query.tables.push_back({table.written});
  return {.measures = {{std::move(query)}}, .judge = std::bind_front(judge, terms->rows_allowed)};
}

}  // namespace

Rule sql_rule() {
  using enum Parameter::Type;
  return {.name = "sql",
          .scope = Rule::Scope::Table,
          .summary = "A query of your own returns no rows.",
          .explanation =
              "Each row that it returns is a violation. It runs in the database if all its tables live in "
              "one, and otherwise in embedded DuckDB. It takes no `filter`.",
          .parameters = {{"query", Text, Parameter::Required, "One SELECT, which names tables as the suite does."},
                         {"run_in",
                          Choice,
                          Parameter::Optional,
                          "`duckdb` runs it there even if one database has all its tables.",
                          {"auto", "duckdb"}},
                         threshold("max_failed_rows", Count, "The most rows that it may return.")},
          .example = {"sql: {query: SELECT id FROM other GROUP BY id HAVING sum(paid) < 0}", "id\n1\n",
                      "the query returns 1 row", "id,paid\n1,5\n1,-7\n2,3\n"},
          .build = build,
          .takes_groups = false};
}

}  // namespace sluice
