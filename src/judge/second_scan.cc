#include "judge/second_scan.h"

#include <algorithm>

#include "plan/loose_filter.h"

namespace sluice {

Facts facts_for(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                std::vector<const Metric*> measured) {
  return {std::move(measured), *table.data, table.spec.options, suite.now, check.baseline, check.masked};
}

SecondScan::SecondScan(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& first,
                       const Resources& resources)
    : plan_{.tables = plan.tables, .examples = 1, .keeps_all_rows = plan.keeps_all_rows} {
  for (size_t table = 0; table < suite.tables.size(); ++table) {
    for (const PlannedCheck& check : suite.tables[table].checks) {
      try {
        if (check.error.empty()) ask(suite, table, check, first);
      } catch (const Error& error) {
        asked_[&check] = {.error = error.what()};
      }
    }
  }
  if (!plan_.measures.empty()) measurements_ = execute(plan_, resources);
}

void SecondScan::ask(const PlannedSuite& suite, size_t table, const PlannedCheck& check, const ScanMetrics& first) {
  const Claim& claim = check.check->claim;
  const ExprPtr& filter = check.check->filter;
  if (!filter && !claim.needs_further_measures) return;
  std::vector<const Metric*> measured;
  for (const size_t position : check.measures) measured.push_back(&first.measures[position]);
  if (std::ranges::any_of(measured, [](const Metric* each) { return !each->error.empty(); })) return;

  const bool selected_nothing = filter && measured[0]->selected() == 0;
  if (selected_nothing && check.check->require_rows != false && first.tables[table].rows > 0) {
    // The rows that fail this are those that the loose filter selects.
    if (const ExprPtr loose = loosened(filter, *suite.tables[table].binder))
      asked_[&check].loose_filter = plan_.add(bind_further(suite, table, {Predicate{negation(loose)}}));
  }
  if (!claim.needs_further_measures ||
      !claim.needs_further_measures(facts_for(suite, suite.tables[table], check, measured)))
    return;
  for (Measure measure : claim.further_measures) {
    measure.filter = filter;
    asked_[&check].further.push_back(plan_.add(bind_further(suite, table, std::move(measure))));
  }
}

std::vector<const Metric*> SecondScan::further(const PlannedCheck& check) const {
  std::vector<const Metric*> measured;
  if (const auto asked = asked_.find(&check); asked != asked_.end()) {
    for (const size_t position : asked->second.further) measured.push_back(&measurements_.measures[position]);
  }
  return measured;
}

uint64_t SecondScan::nearly_selected(const PlannedCheck& check) const {
  const auto asked = asked_.find(&check);
  if (asked == asked_.end() || !asked->second.loose_filter) return 0;
  const Metric& measured = measurements_.measures[*asked->second.loose_filter];
  return measured.failed - measured.unreadable;
}

std::string SecondScan::error(const PlannedCheck& check) const {
  const auto asked = asked_.find(&check);
  if (asked == asked_.end()) return "";
  std::vector<size_t> positions = asked->second.further;
  if (asked->second.loose_filter) positions.push_back(*asked->second.loose_filter);
  for (const size_t position : positions) {
    if (!measurements_.measures[position].error.empty()) return measurements_.measures[position].error;
  }
  return asked->second.error;
}

}  // namespace sluice
