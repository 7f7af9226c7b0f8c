#include "exec/sql/example_rows.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/sql_source.h"

namespace sluice {
namespace {

/// The positions of the columns that it reads in its own table, ascending.
std::vector<size_t> columns_read_by(const Measure& measure) {
  std::set<size_t> columns;
  for (const ExprPtr& expr : measure.expressions()) {
    walk(expr, [&](const Expr& node) {
      if (node.op == Op::Column) columns.insert(node.column);
    });
  }
  return {columns.begin(), columns.end()};
}

/// The rows that lose the first few clashes, found without ranking the whole table.
std::string losing_rows(const QueriedTable& table, const MeasureSql& sql, size_t clashes) {
  std::vector<std::string> names;
  std::vector<std::string> same;
  for (const std::string& key : sql.keys) {
    names.push_back(sql.key_name(names.size()));
    same.push_back(format("({} IS NOT DISTINCT FROM {})", key, names.back()));
  }
  const std::string prefix = own_prefix(table.relation);
  const std::string keys = format("(SELECT {} FROM ({} LIMIT {}) AS {}) AS {}keys", join(names, ", "),
                                  sql.repeated_keys(table.from()), clashes, kAlias, prefix);
  return format("(SELECT {0}.*, {1} AS {2}loses FROM {3} JOIN {4} ON {5}) AS {0} WHERE {2}loses", kAlias,
                sql.loses_clash(""), prefix, table.from(), keys, sql_and(same));
}

/// Some columns of `SELECT ... FROM rest`, as the values that they stand for.
std::vector<Record> fetch_columns(const QueriedTable& table, const std::vector<size_t>& columns,
                                  const std::string& rest) {
  const Relation& relation = table.relation;
  std::vector<std::string> items;
  for (const size_t i : columns) items.push_back(table.for_transfer(relation.access[i].sql, relation.columns[i].type));
  std::vector<Record> rows;
  for (Record& sent : table.select(items, rest)) {
    std::erase_if(sent.fields, [](const Record::Field& field) { return field.child; });
    Record& row = rows.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i) {
      const Column& column = relation.columns[columns[i]];
      row.add(column.name, table.after_transfer(sent.fields.at(i).value, column.type), column.child);
    }
  }
  return rows;
}

std::vector<Record> fetch_rows(const QueriedTable& table, const Measure& measure, const std::string& rest) {
  std::vector<size_t> every_column(table.relation.columns.size());
  std::iota(every_column.begin(), every_column.end(), 0);
  try {
    return fetch_columns(table, every_column, rest);
  } catch (const ValueError&) {
    // A column that the check does not read must not stop it.
    const std::vector<size_t> columns = columns_read_by(measure);
    if (columns.empty()) return {};
    return fetch_columns(table, columns, rest);
  }
}

void give_ids(std::vector<Record>& rows, ExampleIds& ids) {
  // No table has so many parts that a streamed row could have one of these ids.
  constexpr size_t kLastPart = (size_t{1} << kPartBits) - 1;
  std::map<std::string, int> copies;
  for (Record& row : rows) {
    std::string content;
    for (const Record::Field& field : row.fields) content += to_json(to_cell(field.value)) + ",";
    int& copy = copies[content];
    ++copy;
    const RowId next = row_id(kLastPart, ids.size());
    row.id = ids.try_emplace(format("{}{}", content, copy), next).first->second;
  }
}

}  // namespace

void fetch_examples(const QueriedTable& table, const Measure& measure, const MeasureSql& sql, size_t most,
                    ExampleIds& ids, Metric& metric) {
  const size_t limit = std::min<uint64_t>(most, metric.failed);
  const std::string rows = measure.is<Uniqueness>() ? losing_rows(table, sql, limit) : table.from() + where(sql.failed);
  const std::string order = metric.unreadable > 0 ? format(" ORDER BY coalesce({}, FALSE) DESC", sql.unreadable) : "";
  metric.examples = fetch_rows(table, measure, format("{}{} LIMIT {}", rows, order, limit));
  give_ids(metric.examples, ids);
  if (metric.unreadable > 0 && !metric.examples.empty()) metric.first_unreadable = metric.examples[0].id;
}

}  // namespace sluice
