#include "exec/sql/grouped_counts.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/group_query.h"

namespace sluice {
namespace {

std::vector<std::string> names_for(const Relation& relation, size_t columns) {
  std::vector<std::string> names;
  for (size_t i = 0; i < columns; ++i) names.push_back(own_prefix(relation) + group_name(i));
  return names;
}

/// The rows that a measure selects.
std::string selected_by(const Measure& measure, const Relation& relation) {
  if (!measure.filter) return "";
  SqlPrinter printer(relation);
  const Sql& filter = printer.print(measure.filter);
  return sql_or({filter.value, filter.unreadable});
}

/// What is spelled to find a group's rows again. Adding 0 takes the sign from -0.
std::string spelled_form(const std::string& column, const Type& type) {
  return type.kind == Kind::Float ? format("({} + 0)", column) : column;
}

void add_to(Metric& total, const Metric& group) {
  if (std::holds_alternative<Tallied>(total.own)) total.own = Tallied{total.tallied() + group.tallied()};
  if (auto* clashes = std::get_if<Clashes>(&total.own)) {
    clashes->duplicate_count += group.clashes().duplicate_count;
    clashes->duplicated_values += group.clashes().duplicated_values;
  }
  if (const Neighbours* so_far = neighbours_in(total)) {
    Neighbours sum = *so_far;
    sum.add_counts(*neighbours_in(group));
    total.own = std::make_shared<const Neighbours>(std::move(sum));
  }
  total.asserted += group.asserted;
  total.failed += group.failed;
  total.missing += group.missing;
  total.unreadable += group.unreadable;
}

Metric of_no_rows(const Measure& measure) {
  Metric metric;
  if (measure.is<Predicate>()) metric.own = Tallied{};
  if (measure.is<Uniqueness>()) metric.own = Clashes{};
  if (measure.is<Sequence>()) metric.own = std::make_shared<const Neighbours>();
  return metric;
}

}  // namespace

GroupedCounts::Side::Side(QueriedTable whole, const std::vector<std::string>& keys, const std::string& condition)
    : table(std::move(whole)), query(table, names_for(table.relation, keys.size())) {
  std::vector<std::string> named;
  for (const std::string& key : keys) named.push_back(format("{} AS {}", key, query.group_columns()[named.size()]));
  table.relation.from = format("(SELECT *, {} FROM {}{})", join(named, ", "), table.from(), where(condition));
}

GroupedCounts::GroupedCounts(const QueriedTable& table, const Measure& measure,
                             const std::optional<Relation>& looked_in, const std::optional<QueriedTable>& other)
    : measure_(measure),
      grouping_(*measure.grouping),
      columns_(group_columns(grouping_, table.relation, other ? &other->relation : nullptr)),
      own_(table, keys_in(&GroupColumn::ours), selected_by(measure, table.relation)) {
  for (const Measure* part : grouping_.parts(measure)) counts_.emplace_back(own_.table, own_.query, *part, looked_in);
  if (other) add_other(*other);
  size_t answers = 0;
  for (const auto& [from, aggregates] : own_.query.asked()) answers += aggregates.size();
  if (answers > SharedQuery::kMostInOneQuery) throw Untranslatable{"so many figures for each group"};
}

std::vector<std::string> GroupedCounts::keys_in(std::string GroupColumn::* table) const {
  std::vector<std::string> keys;
  for (const GroupColumn& column : columns_) keys.push_back(column.*table);
  return keys;
}

void GroupedCounts::add_other(const QueriedTable& other) {
  const Measure of_other = grouping_.measure_of_other();
  std::vector<std::string> conditions = {selected_by(of_other, other.relation)};
  if (grouping_.other_lists_groups) {
    SqlPrinter printer(other.relation);
    for (const ExprPtr& key : grouping_.other.value().keys)
      conditions.push_back(format("({} IS NOT NULL)", printer.key(key)));
  }
  Side& side = other_.emplace(other, keys_in(&GroupColumn::theirs), sql_and(conditions));
  counts_.emplace_back(side.table, side.query, of_other, std::nullopt);
}

std::vector<std::string> GroupedCounts::items() const {
  std::vector<std::string> items;
  for (const GroupColumn& column : columns_)
    items.push_back(rows().for_transfer(group_name(items.size()), column.type));
  // Bytes may not be text.
  const auto is_binary = [](const GroupColumn& column) { return column.type.kind == Kind::Binary; };
  if (!grouping_.seeks_rows_of_worst || std::ranges::any_of(columns_, is_binary)) return items;
  for (size_t i = 0; i < columns_.size(); ++i)
    items.push_back(fill_in(rows().dialect().as_text, {spelled_form(group_name(i), columns_[i].type)}));
  return items;
}

std::string GroupedCounts::rows_spelled(std::span<const Cell> spellings) const {
  const Dialect& dialect = rows().dialect();
  std::vector<std::string> conditions;
  for (size_t i = 0; i < spellings.size(); ++i) {
    if (spellings[i].text.find('\0') != std::string::npos) return "";
    const std::string column = spelled_form(own_.query.group_columns()[i], columns_[i].type);
    conditions.push_back(spellings[i].kind == Cell::Kind::Missing
                             ? format("({} IS NULL)", column)
                             : fill_in(dialect.is_spelled, {column, dialect.quote_text(spellings[i].text)}));
  }
  return sql_and(conditions);
}

GroupedCounts::Taken GroupedCounts::take() {
  std::vector<SharedQuery*> queries = {&own_.query};
  if (other_) queries.push_back(&other_->query);
  Taken taken{.overall = of_no_rows(measure_)};
  GroupReview review(grouping_);
  std::vector<Metric> metrics(counts_.size());
  for_each_group(rows(), queries, items(), [&](std::span<const Value> sent) {
    for (size_t i = 0; i < metrics.size(); ++i) counts_[i].read(metrics[i]);
    add_to(taken.overall, metrics.front());
    // The spellings go at the end of the key, so that they are kept for just the worst groups.
    review.add(metrics, [&] {
      std::vector<Cell> key = group_key(grouping_, columns_, rows(), sent);
      std::ranges::transform(sent.subspan(columns_.size()), std::back_inserter(key), to_cell);
      return key;
    });
  });
  taken.groups = std::move(review).outcome();
  for (FailedGroup& group : taken.groups.worst) {
    std::string is_in_it = rows_spelled(std::span(group.key).subspan(grouping_.keys.size()));
    if (!group.is_absent && !is_in_it.empty()) taken.is_in_worst.push_back(std::move(is_in_it));
    group.key.resize(grouping_.keys.size());
  }
  return taken;
}

std::optional<QueriedTable> GroupedCounts::rows_of_worst(const Taken& taken, size_t most) const {
  std::vector<std::string> groups = taken.is_in_worst;
  groups.resize(std::min(groups.size(), most));
  // A row that cannot be read must be shown, whatever its group.
  if (groups.empty() || taken.overall.unreadable > 0) return std::nullopt;
  QueriedTable table = rows();
  const bool fails_by_itself = measure_.is<Predicate>() || measure_.is<Lookup>();
  if (!fails_by_itself) {
    table.relation.from = format("(SELECT * FROM {}{})", rows().from(), where(sql_or(groups)));
    return table;
  }
  const std::string place = own_prefix(table.relation) + "place";
  table.relation.from =
      format("(SELECT * FROM (SELECT *, row_number() OVER ({0} ORDER BY {1}) AS {2} FROM {3}{4}) AS {5} WHERE {2} = 1)",
             own_.query.within_group(), own_.query.group_columns().front(), place, rows().from(),
             where(sql_and({sql_or(groups), sql().failed})), kAlias);
  return table;
}

}  // namespace sluice
