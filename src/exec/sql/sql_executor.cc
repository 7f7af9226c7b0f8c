// The SQL executor: one query for a table's row rules and aggregates, one for each key, and a few example rows.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/aggregated_values.h"
#include "exec/sql/example_rows.h"
#include "exec/sql/sql_source.h"

namespace sluice {
namespace {

/// One measure. It asks for what it needs of the shared query, and once that has run, makes its metric.
class SqlJob {
 public:
  /// `other` is the table that a Lookup looks in. Throws Untranslatable.
  SqlJob(const QueriedTable& table, SharedQuery& query, const Measure& measure, const std::optional<Relation>& other)
      : table_(table),
        query_(query),
        measure_(measure),
        sql_(measure, table.relation, other ? &*other : nullptr),
        selected_(query.count_where(sql_.selected)),
        missing_(count_if_possible(unasserted_rows())),
        // A Lookup's condition has a subquery, which an aggregate's filter cannot.
        failed_(count_if_possible(measure.is<Lookup>() ? "" : sql_.failed)),
        unreadable_(count_if_possible(sql_.unreadable)),
        tallied_(count_if_possible(sql_.tallied)) {
    if (const auto* aggregate = measure.as<Aggregate>()) {
      const auto readable = [this] { return selected_() - missing_() - unreadable_(); };
      values_.emplace(table, query, aggregate->value, sql_, readable);
      figure_ = aggregate->statistic->ask(*values_);
    }
  }
  SqlJob(const SqlJob&) = delete;

  /// As SqlSource::doubts.
  void add_doubt(const std::string& condition) { doubts_.push_back(query_.count_where(condition)); }

  [[nodiscard]] bool is_in_doubt() const {
    return std::ranges::any_of(doubts_, [](const Answer<uint64_t>& rows) { return rows() > 0; });
  }

  [[nodiscard]] Metric finish(size_t examples, ExampleIds& ids) const {
    Metric metric{
        .asserted = selected_() - missing_(), .failed = failed_(), .missing = missing_(), .unreadable = unreadable_()};
    std::visit(ByKind{[&](const Predicate&) { metric.own = Tallied{tallied_()}; },
                      [&](const Uniqueness& uniqueness) {
                        const Clashes clashes = count_clashes();
                        metric.failed = clashes.losers(uniqueness.keep);
                        metric.own = clashes;
                      },
                      [&](const Lookup&) { metric.failed = count_failed_lookups(); },
                      [&](const Aggregate&) { metric.own = figure_(); }, [](const Sequence&) {}, [](const Match&) {},
                      [](const Query&) {}, [](const WellFormed&) {}},
               measure_.kind);
    if (metric.failed > 0) fetch_examples(table_, measure_, sql_, examples, ids, metric);
    return metric;
  }

 private:
  /// For a condition that is empty if it is never true.
  Answer<uint64_t> count_if_possible(const std::string& condition) {
    if (condition.empty()) return [] { return uint64_t{0}; };
    return query_.count_where(condition);
  }

  /// Counting a row costs more than testing it, so the rows that are rare are counted, and not the asserted ones.
  [[nodiscard]] std::string unasserted_rows() const {
    if (sql_.asserted.empty()) return "";
    return sql_and(
        {fill_in(sql_.unreadable.empty() ? "(NOT $1)" : "($1 IS NOT TRUE)", {sql_.asserted}), sql_.selected});
  }

  [[nodiscard]] Clashes count_clashes() const {
    const std::string repeated = format("({}) AS {}", sql_.repeated_keys(table_.from()), kAlias);
    const std::vector<Record> totals = table_.select({"count(*)", "CAST(sum(copies) AS BIGINT)"}, repeated);
    const uint64_t values = as_count(totals.at(0).fields[0].value);
    const uint64_t rows = as_count(totals.at(0).fields[1].value);
    return {.duplicate_count = rows - values, .duplicated_values = values};
  }

  [[nodiscard]] uint64_t count_failed_lookups() const {
    return as_count(table_.select({"count(*)"}, table_.from() + where(sql_.failed)).at(0).fields[0].value);
  }

  const QueriedTable& table_;
  SharedQuery& query_;
  const Measure& measure_;
  MeasureSql sql_;
  Answer<uint64_t> selected_;
  Answer<uint64_t> missing_;
  Answer<uint64_t> failed_;
  Answer<uint64_t> unreadable_;
  Answer<uint64_t> tallied_;
  std::vector<Answer<uint64_t>> doubts_;
  // For an Aggregate.
  std::optional<AggregatedValues> values_;
  Answer<Figure> figure_;
};

/// By position in the plan.
using Metrics = std::map<size_t, Metric>;

/// Takes the measures of one table.
class SqlExecutor {
 public:
  explicit SqlExecutor(QueriedTable table) : table_(std::move(table)), query_(table_), rows_(query_.count_where("")) {}

  /// Throws Untranslatable.
  void add(size_t position, const Measure& measure, const std::optional<Relation>& other,
           const std::vector<std::string>& doubts) {
    auto job = std::make_unique<SqlJob>(table_, query_, measure, other);
    for (const std::string& doubt : doubts) job->add_doubt(doubt);
    jobs_[position] = std::move(job);
  }

  /// It leaves out the measures that are in doubt.
  Metrics run(size_t examples, ExampleIds& ids) {
    query_.run();
    Metrics metrics;
    for (const auto& [position, job] : jobs_) {
      if (!job->is_in_doubt()) metrics[position] = job->finish(examples, ids);
    }
    return metrics;
  }

  /// After run().
  [[nodiscard]] uint64_t rows() const { return rows_(); }

 private:
  QueriedTable table_;
  SharedQuery query_;
  Answer<uint64_t> rows_;
  std::map<size_t, std::unique_ptr<SqlJob>> jobs_;
};

}  // namespace

QueriedTable SqlSource::queried(const Plan& plan, size_t table, const Resources& resources) const {
  return {
      .relation = remaining(plan, table),
      .select = [this, &resources](const auto& items,
                                   const auto& rest) { return all_rows(select(items, rest, resources), resources); },
      .for_transfer = std::bind_front(&SqlSource::for_transfer, this),
      .after_transfer = std::bind_front(&SqlSource::after_transfer, this),
  };
}

std::optional<Relation> SqlSource::relation_looked_in(const Plan& plan, const Measure& measure) const {
  if (!measure.is<Lookup>()) return std::nullopt;
  return other_source(plan, measure)->remaining(plan, measure.as<Lookup>()->other.position);
}

std::vector<size_t> SqlSource::measure(const Plan& plan, size_t table, ScanMetrics& out, const Resources& resources) {
  // Only a stream can say which rows fail.
  if (!measures_exactly() || (plan.keeps_all_rows && streams())) return {};
  SqlExecutor executor(queried(plan, table, resources));
  Metrics metrics;
  for (size_t i = 0; i < plan.measures.size(); ++i) {
    const Measure& measure = plan.measures[i];
    if (measure.table != table) continue;
    try {
      executor.add(i, measure, relation_looked_in(plan, measure), doubts(measure));
    } catch (const Untranslatable& problem) {
      if (streams()) continue;
      metrics[i].error = format("{} cannot run exactly on {}, so a check of {} did not run", problem.what,
                                relation_.dialect->name, plan.tables[table].name);
    }
  }
  try {
    metrics.merge(executor.run(plan.examples, example_ids_));
  } catch (const ValueError&) {
    if (!streams()) throw;
    // What overflows in SQL, and so stops the query, fails only its own row in the native executor.
    return {};
  }

  out.tables[table].rows = executor.rows();
  std::vector<size_t> taken;
  for (auto& [position, metric] : metrics) {
    out.measures[position] = std::move(metric);
    taken.push_back(position);
  }
  return taken;
}

}  // namespace sluice
