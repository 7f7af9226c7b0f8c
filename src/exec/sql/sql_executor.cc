// The SQL executor: one query for a table's row rules and aggregates, one for each key, and a few example rows.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/example_rows.h"
#include "exec/sql/grouped_counts.h"
#include "exec/sql/match_metric.h"
#include "exec/sql/measure_counts.h"
#include "exec/sql/sql_source.h"

namespace sluice {
namespace {

/// The tables that a measure reads besides its own.
struct OtherTables {
  std::optional<Relation> looked_in;
  /// That of its grouping.
  std::optional<QueriedTable> grouped;
};

/// One measure. It asks for what it needs of the shared query, and once that has run, makes its metric.
class SqlJob {
 public:
  /// Throws Untranslatable.
  SqlJob(const QueriedTable& table, SharedQuery& query, const Measure& measure, OtherTables others)
      : table_(table), query_(query), measure_(measure), others_(std::move(others)) {
    if (measure.grouping) {
      grouped_.emplace(table, measure, others_.looked_in, others_.grouped);
    } else {
      counts_.emplace(table, query, measure, others_.looked_in);
    }
  }
  SqlJob(const SqlJob&) = delete;

  /// As SqlSource::doubts.
  void add_doubt(const std::string& condition) { doubts_.push_back(query_.count_where(condition)); }
  /// The same, about the table of its grouping.
  void add_doubts_of_other(std::vector<std::string> conditions) { doubt_of_other_ = sql_or(std::move(conditions)); }

  [[nodiscard]] bool is_in_doubt() const {
    if (std::ranges::any_of(doubts_, [](const Answer<uint64_t>& rows) { return rows() > 0; })) return true;
    if (!others_.grouped || doubt_of_other_.empty()) return false;
    return !others_.grouped->select({"1"}, format("{}{} LIMIT 1", others_.grouped->from(), where(doubt_of_other_)))
                .empty();
  }

  [[nodiscard]] Metric finish(size_t examples, ExampleIds& ids) {
    if (grouped_) return finish_groups(*grouped_, examples, ids);
    Metric metric;
    counts_.value().read(metric);
    if (metric.failed > 0) fetch_examples(table_, measure_, counts_.value().sql(), examples, ids, metric);
    return metric;
  }

 private:
  [[nodiscard]] Metric finish_groups(GroupedCounts& grouped, size_t examples, ExampleIds& ids) const {
    GroupedCounts::Taken taken = grouped.take();
    const QueriedTable with_examples = grouped.rows_of_worst(taken, examples).value_or(table_);
    Metric metric = std::move(taken.overall);
    if (metric.failed > 0) fetch_examples(with_examples, measure_, grouped.sql(), examples, ids, metric);
    metric.groups = std::make_shared<const GroupOutcome>(std::move(taken.groups));
    return metric;
  }

  const QueriedTable& table_;
  SharedQuery& query_;
  const Measure& measure_;
  OtherTables others_;
  // It has one of these two.
  std::optional<MeasureCounts> counts_;
  std::optional<GroupedCounts> grouped_;
  std::vector<Answer<uint64_t>> doubts_;
  std::string doubt_of_other_;
};

/// By position in the plan.
using Metrics = std::map<size_t, Metric>;

/// Takes the measures of one table.
class SqlExecutor {
 public:
  explicit SqlExecutor(QueriedTable table) : table_(std::move(table)), query_(table_), rows_(query_.count_where("")) {}

  /// Throws Untranslatable.
  void add(size_t position, const Measure& measure, OtherTables others, const std::vector<std::string>& doubts,
           std::vector<std::string> doubts_of_other) {
    auto job = std::make_unique<SqlJob>(table_, query_, measure, std::move(others));
    for (const std::string& doubt : doubts) job->add_doubt(doubt);
    job->add_doubts_of_other(std::move(doubts_of_other));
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

const OtherTable* table_grouped_with(const Measure& measure) {
  return measure.grouping && measure.grouping->other ? &*measure.grouping->other : nullptr;
}

/// Returns their positions.
std::vector<size_t> hand_over(Metrics metrics, ScanMetrics& out) {
  std::vector<size_t> taken;
  for (auto& [position, metric] : metrics) {
    out.measures[position] = std::move(metric);
    taken.push_back(position);
  }
  return taken;
}

}  // namespace

QueriedTable SqlSource::queried(const Plan& plan, size_t table, const Resources& resources) const {
  return {
      .relation = remaining(plan, table),
      .select = [this, &resources](const auto& items,
                                   const auto& rest) { return all_rows(select(items, rest, resources), resources); },
      .stream = [this, &resources](const auto& items, const auto& rest,
                                   const auto& visit) { for_each_row(select(items, rest, resources), visit); },
      .for_transfer = std::bind_front(&SqlSource::for_transfer, this),
      .after_transfer = std::bind_front(&SqlSource::after_transfer, this),
  };
}

std::optional<Relation> SqlSource::relation_looked_in(const Plan& plan, const Measure& measure) const {
  if (!measure.is<Lookup>()) return std::nullopt;
  return other_source(plan, measure)->remaining(plan, measure.as<Lookup>()->other.position);
}

Metrics SqlSource::compare_tables(const Plan& plan, size_t position, const Resources& resources) const {
  const Measure& measure = plan.measures[position];
  const OtherTable& other = measure.as<Match>()->other;
  const Relation theirs = source_of(plan, other).remaining(plan, other.position);
  Metrics metrics;
  try {
    metrics[position] = take_match(measure, queried(plan, measure.table, resources), theirs, plan.examples);
  } catch (const ValueError&) {
    if (!streams()) throw;
  }
  return metrics;
}

std::vector<size_t> SqlSource::measure(const Plan& plan, size_t table, ScanMetrics& out, const Resources& resources) {
  // Only a stream can say which rows fail.
  if (!measures_exactly() || (plan.keeps_all_rows && streams())) return {};
  SqlExecutor executor(queried(plan, table, resources));
  Metrics metrics;
  for (size_t i = 0; i < plan.measures.size(); ++i) {
    const Measure& measure = plan.measures[i];
    if (measure.table != table || measure.is<Query>()) continue;
    try {
      if (measure.is<Match>()) {
        metrics.merge(compare_tables(plan, i, resources));
        continue;
      }
      OtherTables others{.looked_in = relation_looked_in(plan, measure)};
      std::vector<std::string> doubts_of_other;
      if (const OtherTable* other = table_grouped_with(measure)) {
        const SqlSource& source = source_of(plan, *other);
        others.grouped = source.queried(plan, other->position, resources);
        doubts_of_other = source.doubts(measure.grouping->measure_of_other());
      }
      executor.add(i, measure, std::move(others), doubts(measure), std::move(doubts_of_other));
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
  return hand_over(std::move(metrics), out);
}

}  // namespace sluice
