#include "api/script_relation.h"

#include <string>

#include "base/assert.h"
#include "base/text.h"
#include "connect/open.h"
#include "exec/sql/sql_source.h"
#include "table/names.h"

namespace sluice {
namespace {

std::string dotted(const Dialect& dialect, const std::string& path) {
  std::vector<std::string> names = split(path, '.');
  for (std::string& name : names) name = dialect.plain_name(name);
  return join(names, ".");
}

std::string from_clause(const TableSpec& table, const Dialect& dialect) {
  if (!table.options.query.empty()) return subquery(table.options.query);
  return dotted(dialect, table.options.table.empty() ? table.name : table.options.table);
}

/// Null unless the table lives in a database that speaks the dialect.
const Relation* own_relation(const PlannedTable& table, const Dialect& dialect) {
  if (!table.data || table.data->sql() == nullptr) return nullptr;
  const Relation& own = table.data->sql()->relation();
  const bool speaks_it = own.dialect != nullptr && own.dialect->name == dialect.name;
  return speaks_it ? &own : nullptr;
}

void add_own_columns(Relation& relation, const Relation& own) {
  SLUICE_ASSERT(own.access.size() == own.columns.size());
  relation.columns = own.columns;
  relation.access = own.access;
  for (size_t i = 0; i < relation.columns.size(); ++i) {
    const std::string& name = relation.columns[i].name;
    std::string& sql = relation.access[i].sql;
    if (sql == relation.dialect->quote_name(name)) sql = relation.dialect->plain_name(name);
  }
}

/// One of no known type for each field that the checks name.
std::vector<Column> columns_named_in(const OpenRequest& request) {
  std::vector<Column> columns;
  const ColumnIndex so_far(columns);
  for (const auto* fields : {&request.fields, &request.other_fields}) {
    for (const std::string& field : *fields) {
      const bool is_child = field.find('.') != std::string::npos;
      if (so_far.matching(field).empty()) columns.push_back({field, {Kind::Any}, is_child});
    }
  }
  return columns;
}

/// As a database would have them, once the table was loaded into it.
void add_loaded_columns(Relation& relation, const std::vector<Column>& columns) {
  const Dialect& dialect = *relation.dialect;
  for (const Column& column : columns) {
    // Whatever loaded a text file gave its columns types, and made its null words null.
    const bool is_untyped = column.type.kind == Kind::Cell || column.type.kind == Kind::Any;
    relation.columns.push_back(is_untyped ? Column{column.name, {Kind::Any}, column.child} : column);
    relation.access.push_back({.sql = column.child ? dotted(dialect, column.name) : dialect.plain_name(column.name),
                               .has_nan = column.type.kind == Kind::Float});
  }
}

}  // namespace

Relation script_relation(const PlannedTable& table, const std::vector<PlannedTable>& all, const Dialect& dialect,
                         const Planning& planning) {
  Relation relation{.dialect = &dialect, .from = from_clause(table.spec, dialect), .is_for_people = true};
  const Relation* own = own_relation(table, dialect);
  if (own != nullptr) {
    add_own_columns(relation, *own);
  } else if (table.data) {
    add_loaded_columns(relation, table.data->columns());
  } else {
    add_loaded_columns(relation, columns_named_in(open_request_for(table, all, planning)));
  }
  return relation;
}

}  // namespace sluice
