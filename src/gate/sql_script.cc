#include "gate/sql_script.h"

#include <algorithm>
#include <set>

#include "connect/open.h"
#include "exec/sql/sql_source.h"
#include "gate/gate.h"
#include "report/escape.h"
#include "table/names.h"

namespace sluice {
namespace {

/// Columns with no rows, for binding checks when there is no data to look at.
class ColumnsOnly : public SqlSource {
 public:
  explicit ColumnsOnly(Relation relation) : SqlSource(nullptr, std::move(relation)) {}
};

std::string dotted(const Dialect& dialect, const std::string& path) {
  std::vector<std::string> names = split(path, '.');
  for (std::string& name : names) name = dialect.plain_name(name);
  return join(names, ".");
}

Relation relation_for(const PlannedTable& table, const std::vector<PlannedTable>& all, const Dialect& dialect,
                      const Planning& planning) {
  const ReadOptions& options = table.spec.options;
  Relation relation{&dialect, options.query.empty()
                                  ? dotted(dialect, options.table.empty() ? table.spec.name : options.table)
                                  : subquery(options.query)};
  if (const auto* own = table.data ? dynamic_cast<const SqlSource*>(table.data->parts()[0].source.get()) : nullptr;
      own != nullptr && own->relation().dialect != nullptr && own->relation().dialect->name == dialect.name) {
    relation.columns = own->relation().columns;
    relation.access = own->relation().access;
    for (size_t i = 0; i < relation.columns.size(); ++i) {
      const std::string& name = relation.columns[i].name;
      if (relation.access[i].sql == dialect.quote_name(name)) relation.access[i].sql = dialect.plain_name(name);
    }
    return relation;
  }
  if (table.data) relation.columns = table.data->columns();
  const OpenRequest named = open_request_for(table, all, planning);
  const ColumnIndex known(relation.columns);
  for (const auto* fields : {&named.fields, &named.other_fields}) {
    for (const std::string& field : *fields) {
      if (!table.data && known.matching(field).empty())
        relation.columns.push_back({field, {Kind::Any}, field.find('.') != std::string::npos});
    }
  }
  for (Column& column : relation.columns) {
    // Whatever loaded a text file gave its columns types, and made its null words null.
    if (column.type.kind == Kind::Cell || column.type.kind == Kind::Any)
      column = {column.name, {Kind::Any}, column.child};
    relation.access.push_back({column.child ? dotted(dialect, column.name) : dialect.plain_name(column.name),
                               column.type.kind == Kind::Float});
  }
  return relation;
}

/// A name has no escapes in most dialects, so a query that a terminal would act on is shown as a comment.
std::string statement(const std::string& query) {
  std::string spaced = query;
  std::ranges::replace_if(spaced, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  if (printable(spaced) == spaced) return query + ";\n";
  return format("-- This holds control characters, which are shown as escapes:\n-- {};\n", printable(query));
}

std::string section_for(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned,
                        const std::vector<Relation>& relations) {
  const Check& check = *planned.check;
  if (!planned.error.empty()) throw Error(planned.error);
  const std::string title = check.claim.message.empty()
                                ? std::string(check.rule->summary)
                                : format("Each row returned is one where {}.", check.claim.message);
  std::string out = format("-- {}\n", printable(format("{}: {}. {}", table.spec.name, check.name, title)));
  if (check.claim.is_about_columns)
    return out + statement(format("SELECT * FROM {} LIMIT 0", relations[&table - suite.tables.data()].from));
  if (planned.has_masked_literals)
    return out + "-- Its SQL is not shown, since it holds values that are compared with a masked field.\n";
  try {
    const QueryGives gives = check.rule->scope == Rule::Scope::Table ? QueryGives::Figure : QueryGives::FailingRows;
    std::set<size_t> printed;
    for (const size_t measure : planned.measures) {
      if (printed.insert(measure).second)
        out += statement(standalone_query(suite.plan.measures[measure], gives, relations));
    }
  } catch (const Untranslatable& problem) {
    out += format("-- {}\n",
                  printable(format("There is no exact SQL for {}; only `sluice check` runs this.", problem.what)));
  }
  return out;
}

}  // namespace

std::string sql_script(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const std::string& dialect_name) {
  Dialect dialect = dialect_named(dialect_name);
  // The exact forms need a server's version to be known.
  dialect.lower = "lower($1)";
  dialect.upper = "upper($1)";
  const RunContext context = RunContext::from(options);
  const Planning planning{context.resources, context.now, options.mask};
  Options publishing_nothing = options;
  publishing_nothing.dry_run = true;
  LoadedSuite loaded = load_suite(suite, data, publishing_nothing, context.variables);
  const PlannedSuite opened = cancellable([&] { return plan_suite(loaded, planning); });
  std::vector<Relation> relations;
  std::vector<std::string> sections;
  for (size_t i = 0; i < opened.tables.size(); ++i) {
    const PlannedTable& table = opened.tables[i];
    if (!table.data && !table.spec.where.locations.empty())
      sections.push_back(format("-- {}\n", printable("Column types are not known: " + table.error)));
    loaded.tables[i].source =
        std::make_shared<ColumnsOnly>(relations.emplace_back(relation_for(table, opened.tables, dialect, planning)));
  }
  const size_t preliminaries = sections.size();
  const PlannedSuite planned = plan_suite(std::move(loaded), planning);
  for (const PlannedTable& table : planned.tables) {
    for (const PlannedCheck& check : table.checks) {
      if (!check.check->added) sections.push_back(section_for(planned, table, check, relations));
    }
  }
  if (sections.size() == preliminaries)
    fail("there are no checks to print: give a suite, or a check such as --not-null FIELD");
  return join(sections, "\n");
}

}  // namespace sluice
