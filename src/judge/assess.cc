#include "judge/assess.h"

#include <algorithm>

#include "measure/match.h"
#include "suite/tolerance.h"
#include "value/number.h"

namespace sluice {
namespace {

Passing passing_failed_rows(const Check& check, const Metric& metric) {
  if (!check.coverage) return {.highest = Value::integer(check.max_failed_rows.value_or(0))};
  const Value asserted = Value::integer(metric.asserted);
  return Passing{.highest = distance_between(asserted, check.coverage->of(asserted))}.counts();
}

Kind kind_of_first_field(const PlannedTable& table, const PlannedCheck& check) {
  if (check.columns.empty()) return Kind::Missing;
  return table.data->columns()[check.columns[0]].type.kind;
}

/// `Batch 2026-11-01 already has the keys of 3 rows`, or nothing.
std::string batches_with_keys(const PlannedCheck& check) {
  constexpr size_t kMostNamed = 5;
  std::vector<std::string> batches;
  for (const KeysInBatch& other : check.taken) {
    const std::string rows = counted(other.rows.size(), "row");
    if (check.taken.size() == 1) return format("Batch {} already has the key of {}", other.batch, rows);
    batches.push_back(format("{} ({})", other.batch, rows));
  }
  return batches.empty() ? "" : "Other batches already have their keys: " + list_of(batches, kMostNamed);
}

/// For the first of the check's own measures that met a value that it could not read.
std::optional<FigureUnreadable> find_unreadable(const PlannedSuite& suite, const PlannedCheck& check,
                                                const Facts& facts) {
  for (size_t i = 0; i < check.measures.size(); ++i) {
    const Metric& metric = *facts.metrics[i];
    if (metric.unreadable == 0) continue;
    const size_t table = suite.plan.measures[check.measures[i]].table;
    return FigureUnreadable{suite.tables[table].spec.name, metric.unreadable, metric.asserted};
  }
  return std::nullopt;
}

/// A count of rows is a figure even if it is 0, and so is one about the columns. Any other needs a value.
bool needs_rows(const PlannedSuite& suite, const PlannedCheck& planned) {
  const Check& check = *planned.check;
  if (check.require_rows == true) return true;
  return !suite.plan.measures[planned.measures[0]].counts_rows_only() && !check.claim.is_about_columns;
}

}  // namespace

Cell shown_figure(const Observed& observed, bool masked) {
  if (masked && observed.reveals_values()) return {Cell::Kind::Masked, std::string(kMasked)};
  return to_cell(observed.value);
}

Assessment assess_rows(const PlannedTable& table, const PlannedCheck& planned, const Metric& metric) {
  const Check& check = *planned.check;
  Assessment assessment{.figures = {.asserted_rows = metric.asserted, .failed_rows = metric.failed},
                        .lacks_rows = metric.asserted == 0};
  assessment.figures.limits = passing_failed_rows(check, metric).limits();
  assessment.figures.extent = {extents::kFailedRows, std::to_string(metric.failed)};
  if (!RowTolerance(check).allows(metric))
    assessment.finding = RowsFailed{.failed = metric.failed,
                                    .asserted = metric.asserted,
                                    .unreadable = metric.unreadable,
                                    .elsewhere = batches_with_keys(planned)};
  if (!check.claim.own_counts) {
    assessment.figures.counts.emplace_back("missing_rows", metric.missing);
    return assessment;
  }
  OwnCounts own = check.claim.own_counts(metric, kind_of_first_field(table, planned));
  // The size of a gap is the difference of two values.
  if (std::ranges::any_of(planned.columns,
                          [&](size_t i) { return table.masks.touches(table.data->columns()[i].name); }))
    std::erase_if(own.counts, [](const auto& count) { return count.first == "missing_values"; });
  assessment.figures.counts = std::move(own.counts);
  assessment.notes = std::move(own.notes);
  return assessment;
}

Assessment assess_figure(const PlannedSuite& suite, const PlannedCheck& check, const Facts& facts) {
  Judgement judgement = check.check->claim.judge(facts);
  Assessment assessment{.figures = {.failed_rows = judgement.failed_rows,
                                    .counts = std::move(judgement.counts),
                                    .observed = shown_figure(judgement.observed, check.masked),
                                    .observed_count = judgement.observed.as_count(),
                                    .is_of_values = judgement.observed.reveals_values(),
                                    .extent = std::move(judgement.extent)},
                        .lacks_rows = facts.metrics[0]->asserted == 0 && needs_rows(suite, check),
                        .absent_fields = std::move(judgement.absent_fields)};
  if (assessment.figures.observed->kind != Cell::Kind::Masked) assessment.figures.limits = judgement.passing.limits();
  if (const Differences* found = differences_in(*facts.metrics[0]))
    assessment.figures.changed_columns = found->changed_columns();
  if (const std::optional<FigureUnreadable> unreadable = find_unreadable(suite, check, facts)) {
    assessment.finding = *unreadable;
    // A waiver for what cannot be read must not let a wrong figure through with it.
    assessment.figures.extent.reset();
    if (judgement.holds) assessment.figures.extent = {extents::kUnreadable, std::to_string(unreadable->unreadable)};
  } else if (!judgement.holds) {
    assessment.finding = FigureRejected{std::move(judgement.failure), std::move(judgement.failure_without_cells)};
  }
  if (!judgement.note.empty()) assessment.notes.push_back(std::move(judgement.note));
  if (!judgement.caveat.empty()) assessment.caveat = std::move(judgement.caveat);
  return assessment;
}

}  // namespace sluice
