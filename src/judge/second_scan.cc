#include "judge/second_scan.h"

#include <algorithm>

#include "expr/cell_rules.h"
#include "expr/word_reading.h"
#include "measure/grouping.h"
#include "plan/loose_filter.h"
#include "plan/to_filter_rows.h"

namespace sluice {
namespace {

/// The first word that the scan met in one of the expression's columns, and that may be real text.
std::optional<TextReading> doubtful_word_in(const Metric& metric, const ExprPtr& bound) {
  const std::vector<std::string> columns = column_names(bound);
  for (const auto& [place, count] : metric.null_words) {
    const auto& [column, word] = place;
    if (std::ranges::count(columns, column) > 0 && std::ranges::count(doubtful_null_words(), word) > 0)
      return TextReading{column, word};
  }
  return std::nullopt;
}

/// Makes each filter of an unbound measure take such a word for text, if the scan by `bound` met one in its columns.
/// Nothing if that changes none.
std::optional<TextReading> read_words_as_text(Measure& measure, const Measure& bound, const Metric& metric) {
  std::optional<TextReading> first;
  const auto reread = [&](ExprPtr& filter, const ExprPtr& bound_filter, size_t table) {
    std::optional<TextReading> reading = doubtful_word_in(metric, bound_filter);
    const ExprPtr as_text = reading ? with_words_as_text(filter) : nullptr;
    if (!as_text) return;
    filter = as_text;
    reading->table = table;
    if (!first) first = std::move(reading);
  };
  reread(measure.filter, bound.filter, bound.table);
  if (measure.grouping && measure.grouping->other) {
    measure.grouping = std::make_shared<Grouping>(*measure.grouping);
    reread(measure.grouping->other->filter, bound.grouping->other->filter, bound.grouping->other->position);
  }
  return first;
}

bool is_grouped_sequence(const Measure& measure) { return measure.grouping && measure.is<Sequence>(); }

/// Makes an unbound Sequence keep the rows of such a word apart from those with no key, where they could fill a gap.
/// Nothing if the scan by `bound` met none.
std::optional<TextReading> read_groups_as_text(Measure& measure, const Measure& bound, const Metric& metric) {
  for (const ExprPtr& key : bound.as<Sequence>()->within) {
    std::optional<TextReading> reading = doubtful_word_in(metric, key);
    if (!reading) continue;
    std::get<Sequence>(measure.kind).within = measure.grouping->keys;
    reading->table = bound.table;
    return reading;
  }
  return std::nullopt;
}

}  // namespace

Facts facts_for(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                const Baselines& baselines, std::vector<const Metric*> metrics) {
  const std::vector<uint64_t>& baseline = baseline_of(baselines, check).counts;
  const TableSpec& spec = table.spec;
  const std::string absent_batch = spec.batch && spec.batch->is_absent ? spec.batch->named.name : "";
  return {std::move(metrics), *table.data,  spec.options, present_of(spec, suite.now),
          baseline,           check.masked, absent_batch};
}

SecondScan::SecondScan(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& first,
                       const Baselines& baselines, const Resources& resources)
    : suite_(suite), plan_{.tables = plan.tables, .examples = 1, .keeps_all_rows = plan.keeps_all_rows} {
  for (size_t table = 0; table < suite.tables.size(); ++table) {
    for (const PlannedCheck& check : suite.tables[table].checks) {
      const bool can_run = check.error.empty() && baseline_of(baselines, check).error.empty();
      try {
        if (can_run) ask(table, check, first, baselines);
      } catch (const Error& error) {
        asked_[&check] = {.error = error.what()};
      }
    }
  }
  if (!plan_.measures.empty()) metrics_ = execute(plan_, resources);
}

void SecondScan::ask(size_t table, const PlannedCheck& planned, const ScanMetrics& first, const Baselines& baselines) {
  const Check& check = *planned.check;
  const auto& needs_further_measures = check.claim.needs_further_measures;
  const std::optional<ToFilter> to_filter = to_filter_of(check);
  const bool orders_groups = std::ranges::any_of(check.claim.measures, is_grouped_sequence);
  if (!check.filter && !to_filter && !needs_further_measures && !orders_groups) return;
  std::vector<const Metric*> metrics;
  for (const size_t position : planned.measures) metrics.push_back(&first.measures[position]);
  if (std::ranges::any_of(metrics, [](const Metric* metric) { return !metric->error.empty(); })) return;

  const bool filter_missed = check.filter && metrics[0]->selected() == 0 && first.tables[table].rows > 0;
  if (filter_missed && check.require_rows != false) ask_for_loose_filter(table, planned, check.filter);
  if (to_filter) ask_about_to_filter(planned, *to_filter, first);
  const bool has_limits = check.rule->scope == Rule::Scope::Table && !check.claim.watch;
  if (has_limits || orders_groups) ask_for_text_reading(table, planned, metrics);
  if (!needs_further_measures) return;
  if (needs_further_measures(facts_for(suite_, suite_.tables[table], planned, baselines, metrics)))
    ask_for_further_measures(table, planned);
}

void SecondScan::ask_about_to_filter(const PlannedCheck& check, const ToFilter& to_filter, const ScanMetrics& first) {
  const Measure rows = rows_chosen_by(suite_, to_filter);
  const std::vector<Measure>& taken = suite_.plan.measures;
  const Metric& chosen = first.measures.at(std::ranges::find(taken, rows) - taken.begin());
  if (!chosen.error.empty()) throw Error(chosen.error);
  asked_[&check].unreadable_in_other = chosen.unreadable;
  if (chosen.readable() == 0 && check.check->require_rows != false)
    ask_for_loose_filter(rows.table, check, to_filter.condition);
}

void SecondScan::ask_for_loose_filter(size_t table, const PlannedCheck& check, const ExprPtr& filter) {
  const ExprPtr loose = loosened(filter, *suite_.tables[table].binder);
  if (!loose) return;
  // The rows that fail this are those that the loose filter selects.
  const Measure unselected{Predicate{negation(loose)}};
  asked_[&check].loose_filters.push_back(plan_.add(bind_measure(suite_, table, unselected)));
}

void SecondScan::ask_for_text_reading(size_t table, const PlannedCheck& check,
                                      const std::vector<const Metric*>& first) {
  const std::vector<Measure>& measures = check.check->claim.measures;
  for (size_t i = 0; i < measures.size(); ++i) {
    Measure measure = measures[i];
    // The check's filter does not apply to another table.
    if (measure.table_name.empty()) measure.filter = check.check->filter;
    const auto reread = is_grouped_sequence(measure) ? read_groups_as_text : read_words_as_text;
    std::optional<TextReading> reading = reread(measure, suite_.plan.measures[check.measures[i]], *first[i]);
    if (!reading) continue;
    reading->metrics = first;
    Asked& asked = asked_[&check];
    if (!asked.text_reading) asked.text_reading = std::move(reading);
    asked.read_as_text[i] = plan_.add(bind_measure(suite_, table, std::move(measure)));
  }
}

void SecondScan::ask_for_further_measures(size_t table, const PlannedCheck& check) {
  for (Measure measure : check.check->claim.further_measures) {
    measure.filter = check.check->filter;
    asked_[&check].further.push_back(plan_.add(bind_measure(suite_, table, std::move(measure))));
  }
}

std::vector<const Metric*> SecondScan::further(const PlannedCheck& check) const {
  std::vector<const Metric*> metrics;
  if (const auto asked = asked_.find(&check); asked != asked_.end()) {
    for (const size_t position : asked->second.further) metrics.push_back(&metrics_.measures[position]);
  }
  return metrics;
}

uint64_t SecondScan::nearly_selected(const PlannedCheck& check) const {
  const auto asked = asked_.find(&check);
  if (asked == asked_.end()) return 0;
  for (const size_t position : asked->second.loose_filters) {
    const Metric& metric = metrics_.measures[position];
    if (metric.failed > metric.unreadable) return metric.failed - metric.unreadable;
  }
  return 0;
}

uint64_t SecondScan::unreadable_in_other(const PlannedCheck& check) const {
  const auto asked = asked_.find(&check);
  return asked != asked_.end() ? asked->second.unreadable_in_other : 0;
}

std::optional<TextReading> SecondScan::text_reading(const PlannedCheck& check) const {
  const auto asked = asked_.find(&check);
  if (asked == asked_.end()) return std::nullopt;
  std::optional<TextReading> reading = asked->second.text_reading;
  for (const auto& [place, position] : asked->second.read_as_text)
    reading->metrics[place] = &metrics_.measures[position];
  return reading;
}

std::optional<std::string> SecondScan::error(const PlannedCheck& check) const {
  const auto asked = asked_.find(&check);
  if (asked == asked_.end()) return std::nullopt;
  std::vector<size_t> positions = asked->second.further;
  std::ranges::copy(asked->second.loose_filters, std::back_inserter(positions));
  for (const auto& [place, position] : asked->second.read_as_text) positions.push_back(position);
  for (const size_t position : positions) {
    if (!metrics_.measures[position].error.empty()) return metrics_.measures[position].error;
  }
  return asked->second.error;
}

}  // namespace sluice
