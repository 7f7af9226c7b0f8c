#include "exec/sql/measure_counts.h"

#include "base/fail.h"
#include "exec/sql/sequence_counts.h"

namespace sluice {

MeasureCounts::MeasureCounts(const QueriedTable& table, SharedQuery& query, const Measure& measure,
                             const std::optional<Relation>& looked_in)
    : table_(table),
      query_(query),
      sql_(measure, table.relation, looked_in ? &*looked_in : nullptr),
      selected_(query.count_where(sql_.selected)),
      missing_(count_if_possible(unasserted_rows())),
      unreadable_(count_if_possible(sql_.unreadable)),
      failed_(unreadable_) {
  std::visit(ByKind{[&](const Predicate&) {
                      failed_ = count_if_possible(sql_.failed);
                      own_ = [tallied = count_if_possible(sql_.tallied)] { return Tallied{tallied()}; };
                    },
                    [&](const Uniqueness& uniqueness) { ask_for_clashes(uniqueness); },
                    [&](const Lookup&) { ask_for_failed_lookups(); },
                    [&](const Aggregate& aggregate) { ask_for_figure(aggregate); },
                    [&](const Sequence&) { ask_for_neighbours(); }, [](const Match&) {}, [](const Query&) {},
                    [](const WellFormed&) {}},
             measure.kind);
}

void MeasureCounts::read(Metric& metric) const {
  metric.missing = missing_();
  metric.asserted = selected_() - metric.missing;
  metric.failed = failed_();
  metric.unreadable = unreadable_();
  if (own_) metric.own = own_();
}

Answer<uint64_t> MeasureCounts::count_if_possible(const std::string& condition) {
  if (condition.empty()) return [] { return uint64_t{0}; };
  return query_.count_where(condition);
}

/// Counting a row costs more than testing it, so the rows that are rare are counted, and not the asserted ones.
std::string MeasureCounts::unasserted_rows() const {
  if (sql_.asserted.empty()) return "";
  return sql_and({fill_in(sql_.unreadable.empty() ? "(NOT $1)" : "($1 IS NOT TRUE)", {sql_.asserted}), sql_.selected});
}

void MeasureCounts::ask_for_clashes(const Uniqueness& uniqueness) {
  const std::string repeated = sql_.repeated_keys(table_.from(), true, query_.group_columns());
  const auto clashes = [values = query_.count_of(repeated),
                        rows = query_.count_of(repeated, "CAST(sum(copies) AS BIGINT)")] {
    return Clashes{.duplicate_count = rows() - values(), .duplicated_values = values()};
  };
  failed_ = [clashes, keep = uniqueness.keep] { return clashes().losers(keep); };
  own_ = clashes;
}

/// Its condition has a subquery, which an aggregate's filter cannot.
void MeasureCounts::ask_for_failed_lookups() {
  failed_ = query_.count_of(format("SELECT {} FROM {}{}", query_.groups_and("1"), table_.from(), where(sql_.failed)));
}

void MeasureCounts::ask_for_neighbours() {
  const SequenceAnswers answers = ask_about_sequence(table_, query_, sql_.sequence.value());
  failed_ = [this, at_fault = answers.rows_at_fault] { return unreadable_() + at_fault(); };
  own_ = answers.neighbours;
}

void MeasureCounts::ask_for_figure(const Aggregate& aggregate) {
  const auto readable = [this] { return selected_() - missing_() - unreadable_(); };
  own_ = aggregate.statistic->ask(values_.emplace(table_, query_, aggregate, sql_, readable));
}

}  // namespace sluice
