#include "exec/sql/match_metric.h"

#include <span>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/match_sql.h"

namespace sluice {
namespace {

std::string is(RowChange change) { return format("difference = '{}'", MatchSql::word_for(change)); }

void count_differences(const MatchSql& sql, const QueriedTable& table, Differences& found) {
  const std::string is_repeated = "(in_new > 1 OR in_old > 1)";
  std::vector<std::pair<uint64_t*, std::string>> counts = {{&found.added, is(RowChange::Added)},
                                                           {&found.removed, is(RowChange::Removed)},
                                                           {&found.changed, is(RowChange::Changed)},
                                                           {&found.unchanged, "difference = 'unchanged'"},
                                                           {&found.repeated_keys, "nth = 1 AND " + is_repeated},
                                                           {&found.our_repeated_rows, "side = 1 AND " + is_repeated},
                                                           {&found.their_repeated_rows, "side = 0 AND " + is_repeated}};
  for (size_t i = 0; i < found.changed_cells.size(); ++i)
    counts.emplace_back(&found.changed_cells[i],
                        format("{} AND {}", is(RowChange::Changed), MatchSql::differs_name(i)));
  std::vector<std::string> items;
  for (const auto& [count, condition] : counts) items.push_back("count(*)" + filter_clause(condition));
  const std::vector<Record> totals = table.select(items, sql.compared_rows(false));
  for (size_t i = 0; i < counts.size(); ++i) *counts[i].first = as_count(totals.at(0).fields.at(i).value);
}

RowChange change_called(std::string_view word) {
  for (size_t number = 0; number < kRowChanges; ++number) {
    if (const auto change = static_cast<RowChange>(number); MatchSql::word_for(change) == word) return change;
  }
  unreachable();
}

/// Asks for the first rows of each kind, by their keys. Each comes as its kind, a flag for each value, and both rows.
class ExampleQuery {
 public:
  ExampleQuery(const QueriedTable& table, const Relation& theirs, size_t values)
      : table_(table), theirs_(theirs), values_(values) {}

  [[nodiscard]] std::vector<DifferingRow> run(const MatchSql& sql, size_t most) const {
    std::vector<std::string> items = {"difference"};
    for (size_t i = 0; i < values_; ++i) items.push_back(MatchSql::differs_name(i));
    ask_for_columns(table_.relation, true, items);
    ask_for_columns(theirs_, false, items);
    const std::string rest = format(
        "(SELECT *, row_number() OVER (PARTITION BY difference ORDER BY {}) AS turn FROM {} WHERE difference NOT IN "
        "('unchanged', 'unpaired')) AS {} WHERE turn <= {} ORDER BY turn",
        join(sql.key_names(), " NULLS LAST, ") + " NULLS LAST", sql.compared_rows(true), kAlias, most);
    std::vector<DifferingRow> rows;
    for (Record& sent : table_.select(items, rest)) {
      std::erase_if(sent.fields, [](const Record::Field& field) { return field.child; });
      rows.push_back(row_of(sent.fields));
    }
    return rows;
  }

 private:
  using Fields = std::span<const Record::Field>;

  void ask_for_columns(const Relation& relation, bool ours, std::vector<std::string>& items) const {
    for (size_t i = 0; i < relation.columns.size(); ++i) {
      const Column& column = relation.columns[i];
      if (!column.child) items.push_back(table_.for_transfer(MatchSql::shown_name(ours, i), column.type));
    }
  }

  /// Drops its columns from the front of `fields`.
  Record take_record(const Relation& relation, Fields& fields) const {
    Record record;
    for (const Column& column : relation.columns) {
      if (column.child) continue;
      record.add(column.name, table_.after_transfer(fields.front().value, column.type));
      fields = fields.subspan(1);
    }
    return record;
  }

  [[nodiscard]] DifferingRow row_of(Fields fields) const {
    DifferingRow row{.change = change_called(fields.front().value.text())};
    const bool is_pair = row.change == RowChange::Changed;
    for (size_t i = 0; is_pair && i < values_; ++i) {
      if (fields[1 + i].value.exact != 0) row.columns.push_back(i);
    }
    fields = fields.subspan(1 + values_);
    Record ours = take_record(table_.relation, fields);
    Record theirs = take_record(theirs_, fields);
    const bool is_theirs = row.change == RowChange::Removed || row.change == RowChange::RepeatedInTheirs;
    if (!is_theirs) row.ours = std::move(ours);
    if (is_theirs || is_pair) row.theirs = std::move(theirs);
    return row;
  }

  const QueriedTable& table_;
  const Relation& theirs_;
  size_t values_;
};

}  // namespace

Metric take_match(const Measure& measure, const QueriedTable& ours, const Relation& theirs, size_t examples) {
  const MatchSql sql(measure, ours.relation, theirs);
  Differences found(measure.as<Match>()->terms);
  count_differences(sql, ours, found);
  if (found.rows_at_fault() > 0)
    found.examples = ExampleQuery(ours, theirs, found.changed_cells.size()).run(sql, examples);
  Metric metric;
  std::move(found).move_into(metric);
  return metric;
}

}  // namespace sluice
