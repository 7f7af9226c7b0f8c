#include "exec/sql/group_statements.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "measure/grouping.h"

namespace sluice {
namespace {

std::vector<std::string> printed_keys(const std::vector<ExprPtr>& keys, const Relation& relation) {
  SqlPrinter printer(relation);
  std::vector<std::string> printed;
  for (const ExprPtr& key : keys) printed.push_back(printer.key(key));
  return printed;
}

std::vector<std::string> keys_that_meet(const std::vector<ExprPtr>& keys, const Relation& relation) {
  SqlPrinter printer(relation);
  std::vector<std::string> printed;
  for (const ExprPtr& key : keys) printed.push_back(printer.foreign_key(key));
  return printed;
}

class GroupStatements {
 public:
  GroupStatements(const Measure& measure, const std::vector<Relation>& relations)
      : measure_(measure),
        grouping_(*measure.grouping),
        relations_(relations),
        relation_(relations[measure.table]),
        sql_(sql_of(measure, relations)),
        keys_(join(printed_keys(grouping_.keys, relation_), ", ")) {}

  [[nodiscard]] ExplainedQuery failures() const {
    const std::string flag = own_prefix(relation_) + "fails";
    std::string fails = measure_.is<Uniqueness>() ? sql_.loses_clash("") : sql_.failed;
    if (sql_.sequence) fails = sql_.sequence->fails("", SequenceSql::Ties::Any);
    std::string from = plain_from(relation_);
    // An aggregate's filter can have no subquery and no window.
    if (!measure_.is<Predicate>()) {
      from = format("(SELECT *, {} AS {} FROM {}) AS {}", fails, flag, from, kAlias);
      fails = flag;
    }
    return {"Each group that has such rows, with how many of its rows are asserted, and how many fail.",
            format("SELECT {0}, COUNT(*){1} AS asserted, COUNT(*){2} AS failed FROM {3}{4} GROUP BY {0} "
                   "HAVING COUNT(*){2} > 0",
                   keys_, filter_clause(sql_.asserted), filter_clause(fails), from, where(sql_.selected))};
  }

  [[nodiscard]] ExplainedQuery figures() const {
    std::vector<std::string> items;
    for (const Measure* part : grouping_.parts(measure_)) {
      std::string item = figure_of(*part);
      if (std::ranges::count(items, item) == 0) items.push_back(std::move(item));
    }
    return {"The figure of each group.", format("SELECT {0}, {1} FROM {2}{3} GROUP BY {0}", keys_, join(items, ", "),
                                                plain_from(relation_), where(sql_.selected))};
  }

  [[nodiscard]] ExplainedQuery absent_groups(const OtherTable& other) const {
    const Relation& theirs = relations_[other.position];
    const std::vector<std::string> listed = keys_that_meet(other.keys, theirs);
    std::vector<std::string> conditions = {sql_of(grouping_.measure_of_other(), relations_).selected};
    for (const std::string& key : listed) conditions.push_back(format("({} IS NOT NULL)", key));
    return {format("Each group that {} lists, and that has no rows.", other.name),
            format("SELECT {} FROM {}{} EXCEPT SELECT {} FROM {}{}", join(listed, ", "), plain_from(theirs),
                   where(sql_and(conditions)), join(keys_that_meet(grouping_.keys, relation_), ", "),
                   plain_from(relation_), where(sql_.selected))};
  }

  [[nodiscard]] ExplainedQuery differences(const OtherTable& other) const {
    const Measure of_other = grouping_.measure_of_other();
    std::vector<std::string> names;
    for (size_t i = 0; i < grouping_.keys.size(); ++i) names.push_back(format("key{}", i + 1));
    const auto rows_of = [&](const Measure& side, const std::vector<ExprPtr>& keys, const std::string& values) {
      const Relation& relation = relations_[side.table];
      std::vector<std::string> items = keys_that_meet(keys, relation);
      for (size_t i = 0; i < items.size(); ++i) items[i] += " AS " + names[i];
      const MeasureSql sql = sql_of(side, relations_);
      return format("SELECT {}, {} FROM {}{}", join(items, ", "), fill_in(values, {side.value() ? sql.value : "1"}),
                    plain_from(relation), where(sql.selected));
    };
    const auto total = [](const Measure& side, const std::string& column) {
      const auto& aggregate = std::get<Aggregate>(side.kind);
      return format("COALESCE({}, 0)", aggregate.statistic->plain_sql(column, aggregate.quantile));
    };
    return {
        format("Each key whose figure differs at all from that in {}.", other.name),
        format("SELECT {0}, {1} AS ours, {2} AS theirs FROM ({3} UNION ALL {4}) AS {5} GROUP BY {0} HAVING {1} <> {2}",
               join(names, ", "), total(measure_, "our_value"), total(of_other, "their_value"),
               rows_of(measure_, grouping_.keys, "$1 AS our_value, NULL AS their_value"),
               rows_of(of_other, other.keys, "NULL, $1"), kAlias)};
  }

 private:
  [[nodiscard]] std::string figure_of(const Measure& part) const {
    const MeasureSql sql = sql_of(part, relations_);
    if (const auto* aggregate = part.as<Aggregate>()) return plain_figure(*aggregate, sql);
    if (part.is<Predicate>()) return "COUNT(*)" + filter_clause(sql.failed);
    const auto group_parts = static_cast<ptrdiff_t>(std::get<Uniqueness>(part.kind).group_parts);
    const std::vector<std::string> counted(sql.keys.begin() + group_parts, sql.keys.end());
    if (counted.size() == 1) return format("COUNT(DISTINCT {})", counted[0]);
    return format("COUNT(DISTINCT ({})){}", join(counted, ", "), filter_clause(sql.asserted));
  }

  const Measure& measure_;
  const Grouping& grouping_;
  const std::vector<Relation>& relations_;
  const Relation& relation_;
  MeasureSql sql_;
  std::string keys_;
};

}  // namespace

std::vector<ExplainedQuery> queries_for_groups(const Measure& measure, QueryGives gives,
                                               const std::vector<Relation>& relations) {
  const GroupStatements statements(measure, relations);
  const std::optional<OtherTable>& other = measure.grouping->other;
  if (other && !measure.grouping->other_lists_groups) return {statements.differences(*other)};
  std::vector<ExplainedQuery> queries;
  if (gives == QueryGives::Figure) {
    queries = {statements.figures()};
  } else {
    queries = {{"", standalone_query(measure, gives, relations)}, statements.failures()};
  }
  if (other) queries.push_back(statements.absent_groups(*other));
  return queries;
}

}  // namespace sluice
