#include "plan/planner.h"

namespace sluice {

Measure bind_further(const PlannedSuite& suite, size_t table, Measure measure) {
  measure.table = table;
  bind_expressions(measure, *suite.tables[table].binder);
  return measure;
}

void bind_expressions(Measure& measure, Binder& binder) {
  binder.begin_check(measure.expressions());
  const auto bind_filter = [&] { measure.filter = binder.bind_predicate(measure.filter); };
  const auto bind_keys = [&](std::vector<ExprPtr>& keys) {
    for (ExprPtr& key : keys) key = binder.bind(key);
  };
  // The order says which of several errors is reported.
  std::visit(ByKind{[&](Predicate& predicate) {
                      predicate.holds = binder.bind_predicate(predicate.holds);
                      bind_filter();
                      predicate.tally = binder.bind(predicate.tally);
                    },
                    [&](Uniqueness& uniqueness) {
                      bind_filter();
                      uniqueness.order_by = binder.bind(uniqueness.order_by);
                      bind_keys(uniqueness.keys);
                    },
                    [&](Lookup& lookup) {
                      bind_filter();
                      bind_keys(lookup.keys);
                    },
                    [&](Aggregate& aggregate) {
                      aggregate.value = binder.bind(aggregate.value);
                      bind_filter();
                    },
                    [&](WellFormed&) { bind_filter(); }},
             measure.kind);
}

}  // namespace sluice
