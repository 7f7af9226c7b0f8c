#include "api/sql_script.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "api/script_relation.h"
#include "base/fail.h"
#include "base/text.h"
#include "context/run_context.h"
#include "exec/query/query_sql.h"
#include "exec/sql/group_statements.h"
#include "exec/sql/queries.h"
#include "exec/sql/sql_source.h"
#include "measure/match.h"
#include "plan/plan_suite.h"
#include "plan/planner.h"
#include "report/escape.h"
#include "suite/batch_keys.h"
#include "suite/given_variables.h"

namespace sluice {
namespace {

/// Columns with no rows, for binding checks when there is no data to look at.
class ColumnsOnly : public SqlSource {
 public:
  explicit ColumnsOnly(Relation relation) : SqlSource(nullptr, std::move(relation)) {}
};

std::string comment(const std::string& text) { return format("-- {}\n", printable(text)); }

/// A name has no escapes in most dialects, so a query that a terminal would act on is shown as a comment.
std::string statement(const std::string& query) {
  std::string spaced = query;
  std::ranges::replace_if(spaced, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  if (printable(spaced) == spaced) return query + ";\n";
  return format("-- This holds control characters, which are shown as escapes:\n-- {};\n", printable(query));
}

std::string heading_of(const Check& check, const std::string& table) {
  const std::string meaning = check.claim.message.empty()
                                  ? std::string(check.rule->summary)
                                  : format("Each row returned is one where {}.", check.claim.message);
  return comment(format("{}: {}. {}", table, check.name, meaning));
}

std::string statements_of(const Measure& measure, QueryGives gives, const std::vector<Relation>& relations) {
  if (!measure.grouping) return statement(standalone_query(measure, gives, relations));
  std::string out;
  for (const ExplainedQuery& query : queries_for_groups(measure, gives, relations))
    out += (query.explanation.empty() ? "" : comment(query.explanation)) + statement(query.sql);
  return out;
}

/// No row that a query returns can show these.
std::string unshared_columns_of(const Measure& measure) {
  if (!measure.is<Match>()) return "";
  std::vector<std::string> names = measure.as<Match>()->terms->only_ours;
  std::ranges::copy(measure.as<Match>()->terms->only_theirs, std::back_inserter(names));
  return names.empty() ? "" : comment(format("It fails in any case, since only one table has {}.", join_words(names)));
}

std::string queries_of(const PlannedCheck& planned, const Plan& plan, const std::vector<Relation>& relations) {
  const bool is_of_table = planned.check->rule->scope == Rule::Scope::Table;
  const QueryGives gives = is_of_table ? QueryGives::Figure : QueryGives::FailingRows;
  std::string out;
  std::set<size_t> printed;
  try {
    for (const size_t measure : planned.measures) {
      if (printed.contains(measure)) continue;
      printed.insert(measure);
      out += unshared_columns_of(plan.measures[measure]);
      out += statements_of(plan.measures[measure], gives, relations);
    }
  } catch (const Untranslatable& problem) {
    out += comment(format("There is no exact SQL for {}; only `sluice check` runs this.", problem.what));
  }
  return out;
}

/// A user's own query, with the suite's names standing for their tables.
std::string own_query_of(const Measure& measure, const std::vector<Relation>& relations) {
  const Query& query = *measure.as<Query>();
  if (query.terms->shows_counts_only) return comment("Its SQL is not shown, since a table that it reads has a mask.");
  std::vector<std::string> froms;
  for (const OtherTable& table : query.tables) froms.push_back(relations[table.position].from);
  return statement(query_over(*query.terms, froms, relations[measure.table].dialect));
}

/// Whether it compares every column of two tables, of which one could not be opened to list them.
bool lacks_columns(const PlannedSuite& opened, size_t table, const Check& check) {
  return std::ranges::any_of(check.claim.measures, [&](const Measure& measure) {
    if (!measure.is<Match>()) return false;
    return !opened.tables[table].data ||
           !opened.tables[table_named(opened.tables, measure.as<Match>()->other.name)].data;
  });
}

std::string section_for(const PlannedSuite& opened, const PlannedSuite& suite, size_t table,
                        const PlannedCheck& planned, const std::vector<Relation>& relations) {
  const std::string heading = heading_of(*planned.check, suite.tables[table].spec.name);
  if (lacks_columns(opened, table, *planned.check))
    return heading + comment("Its SQL names every column, so it needs the data of both tables.");
  if (!planned.error.empty()) throw Error(planned.error);
  if (planned.check->claim.cadence) return heading + comment("It has no SQL; only `sluice check` runs this.");
  if (planned.check->claim.is_about_columns)
    return heading + statement(format("SELECT * FROM {} LIMIT 0", relations[table].from));
  if (const Measure& first = suite.plan.measures[planned.measures[0]]; first.is<Query>())
    return heading + own_query_of(first, relations);
  if (planned.has_masked_literals)
    return heading + comment("Its SQL is not shown, since it holds values that are compared with a masked field.");
  const std::string limit = planned.check->claim.is_across_batches
                                ? comment("This compares only the rows that it reads, and no other batch's.")
                                : "";
  return heading + limit + queries_of(planned, suite.plan, relations);
}

Options with_batch_as_variable(Options options, const ParsedSuite& suite) {
  if (options.batch.empty()) return options;
  if (!BatchRange::from(options.batch).is_one) fail("the SQL is of one batch, so --batch takes no range");
  std::vector<const Node*> tables = {&suite.root()};
  if (const Node* named = suite.root().find("tables")) {
    for (const Node& table : named->children) tables.push_back(&table);
  }
  for (const Node* table : tables) {
    const Node* batch = table->find(kBatchKey);
    if (batch == nullptr) continue;
    const Batching batching = read_batching(*batch);
    if (!batching.column.empty())
      fail("the SQL of a table that is split by a column reads all of it, so it takes no --batch");
    options.vars[batching.variable] = options.batch;
  }
  return options;
}

/// One for each of the suite's own checks.
std::vector<std::string> sections_for(const PlannedSuite& opened, const PlannedSuite& suite,
                                      const std::vector<Relation>& relations) {
  std::vector<std::string> sections;
  for (size_t table = 0; table < suite.tables.size(); ++table) {
    for (const PlannedCheck& planned : suite.tables[table].checks) {
      if (!planned.check->added) sections.push_back(section_for(opened, suite, table, planned, relations));
    }
  }
  return sections;
}

std::vector<std::string> notes_on_unopened_tables(const PlannedSuite& suite) {
  std::vector<std::string> notes;
  for (const PlannedTable& table : suite.tables) {
    const bool failed_to_open = !table.data && !table.spec.where.locations.empty();
    if (failed_to_open) notes.push_back(comment("Column types are not known: " + table.error));
  }
  return notes;
}

std::vector<std::string> notes_on_disabled(const LoadedSuite& suite) {
  std::vector<std::string> notes;
  for (const std::string& table : suite.disabled_tables) notes.push_back(comment("Disabled: the table " + table));
  for (const TableSpec& table : suite.tables) {
    for (const std::string& check : table.disabled_checks)
      notes.push_back(comment(format("Disabled in {}: {}", table.name, check)));
  }
  return notes;
}

Dialect dialect_for_people(const std::string& name) {
  Dialect dialect = dialect_named(name);
  // The exact forms need a server's version to be known.
  dialect.lower = "lower($1)";
  dialect.upper = "upper($1)";
  return dialect;
}

}  // namespace

std::string sql_script(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const std::string& dialect_name) {
  const Dialect dialect = dialect_for_people(dialect_name);
  const ParsedSuite parsed(suite);
  const RunContext context = RunContext::from(with_batch_as_variable(options, parsed));
  const Planning planning{.resources = context.resources, .now = context.now, .masks = options.mask};
  Options publishing_nothing = options;
  publishing_nothing.dry_run = true;
  LoadedSuite loaded = load_suite(parsed, data, publishing_nothing, context.variables);
  require_known_variables(parsed.root(), options.vars);
  const MasksByTable masks = masks_of_loaded_tables(loaded, options.mask, parsed.root(), context.variables);
  const std::vector<std::string> disabled = notes_on_disabled(loaded);

  // The suite is planned twice: on the data to learn its columns, and then on those columns as SQL has them.
  const PlannedSuite opened = cancellable([&] { return plan_suite(loaded, masks, planning); });
  std::vector<Relation> relations;
  for (size_t table = 0; table < opened.tables.size(); ++table) {
    relations.push_back(script_relation(opened.tables[table], opened.tables, dialect, planning));
    loaded.tables[table].source = std::make_shared<ColumnsOnly>(relations.back());
  }
  const std::vector<std::string> sections =
      sections_for(opened, plan_suite(std::move(loaded), masks, planning), relations);
  if (sections.empty()) fail("there are no checks to print: give a suite, or a check such as --not-null FIELD");

  std::vector<std::string> parts = notes_on_unopened_tables(opened);
  std::ranges::copy(disabled, std::back_inserter(parts));
  parts.insert(parts.end(), sections.begin(), sections.end());
  return join(parts, "\n");
}

}  // namespace sluice
