#include "exec/sql/example_rows.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/sequence_examples.h"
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

std::vector<std::string> items_for(const QueriedTable& table, const std::vector<size_t>& columns) {
  const Relation& relation = table.relation;
  std::vector<std::string> items;
  for (const size_t i : columns) items.push_back(table.for_transfer(relation.access[i].sql, relation.columns[i].type));
  return items;
}

/// One field for each item.
std::vector<Record> select_items(const QueriedTable& table, const std::vector<std::string>& items,
                                 const std::string& rest) {
  std::vector<Record> rows = table.select(items, rest);
  for (Record& row : rows) std::erase_if(row.fields, [](const Record::Field& field) { return field.child; });
  return rows;
}

/// The values that the items for these columns stand for. Those start at the field `first`.
Record row_in(const Record& sent, size_t first, const QueriedTable& table, const std::vector<size_t>& columns) {
  Record row;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = table.relation.columns[columns[i]];
    row.add(column.name, table.after_transfer(sent.fields.at(first + i).value, column.type), column.child);
  }
  return row;
}

/// Calls `fetch` with every column, or if that fails, with those that the measure reads.
void fetch_what_can_be_sent(const QueriedTable& table, const Measure& measure,
                            const std::function<void(const std::vector<size_t>&)>& fetch) {
  // A row and its neighbour are sent as one, and PostgreSQL's limit is 1,664 columns.
  constexpr size_t kMostInPairs = 800;
  std::vector<size_t> columns(table.relation.columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  if (measure.is<Sequence>() && columns.size() > kMostInPairs) columns = columns_read_by(measure);
  try {
    fetch(columns);
  } catch (const ValueError&) {
    // A column that the check does not read must not stop it.
    columns = columns_read_by(measure);
    if (!columns.empty()) fetch(columns);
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

void fetch_with_neighbours(const QueriedTable& table, const SequenceSql& sql, const std::vector<size_t>& columns,
                           size_t most, ExampleIds& ids, Metric& metric) {
  const RowsWithNeighbours query = rows_with_neighbours(table, sql, items_for(table, columns), most);
  Neighbours found = *neighbours_in(metric);
  std::vector<size_t> with_neighbour;
  for (const Record& sent : select_items(table, query.items, query.rest)) {
    if (sent.fields.back().value.present()) {
      with_neighbour.push_back(metric.examples.size());
      found.records.push_back(row_in(sent, columns.size(), table, columns));
    }
    metric.examples.push_back(row_in(sent, 0, table, columns));
  }
  give_ids(metric.examples, ids);
  give_ids(found.records, ids);
  for (size_t i = 0; i < with_neighbour.size(); ++i)
    found.previous[metric.examples[with_neighbour[i]].id] = found.records[i].id;
  metric.own = std::make_shared<const Neighbours>(std::move(found));
}

/// What follows FROM.
std::string failing_rows(const QueriedTable& table, const Measure& measure, const MeasureSql& sql, size_t limit,
                         const Metric& metric) {
  const std::string rows = measure.is<Uniqueness>() ? losing_rows(table, sql, limit) : table.from() + where(sql.failed);
  const std::string order = metric.unreadable > 0 ? format(" ORDER BY coalesce({}, FALSE) DESC", sql.unreadable) : "";
  return format("{}{} LIMIT {}", rows, order, limit);
}

}  // namespace

void fetch_examples(const QueriedTable& table, const Measure& measure, const MeasureSql& sql, size_t most,
                    ExampleIds& ids, Metric& metric) {
  const size_t limit = std::min<uint64_t>(most, metric.failed);
  fetch_what_can_be_sent(table, measure, [&](const std::vector<size_t>& columns) {
    if (sql.sequence) {
      fetch_with_neighbours(table, *sql.sequence, columns, limit, ids, metric);
      return;
    }
    const std::string rest = failing_rows(table, measure, sql, limit, metric);
    for (const Record& sent : select_items(table, items_for(table, columns), rest))
      metric.examples.push_back(row_in(sent, 0, table, columns));
    give_ids(metric.examples, ids);
  });
  if (metric.unreadable > 0 && !metric.examples.empty()) metric.first_unreadable = metric.examples[0].id;
}

}  // namespace sluice
