#include "measure/measure.h"

#include <algorithm>

#include "measure/grouping.h"
#include "measure/statistic_state.h"

namespace sluice {

std::vector<ExprPtr> OtherTable::expressions() const {
  std::vector<ExprPtr> all = keys;
  all.insert(all.end(), values.begin(), values.end());
  if (filter) all.push_back(filter);
  return all;
}

std::unique_ptr<StatisticState> Aggregate::new_state(uint64_t memory) const {
  return statistic->new_state({.quantile = quantile, .memory = memory});
}

ExprPtr Measure::value() const {
  if (const auto* predicate = as<Predicate>()) return predicate->holds;
  if (const auto* aggregate = as<Aggregate>()) return aggregate->value;
  return nullptr;
}

const std::vector<ExprPtr>& Measure::keys() const {
  static const std::vector<ExprPtr> none;
  if (const auto* uniqueness = as<Uniqueness>()) return uniqueness->keys;
  if (const auto* lookup = as<Lookup>()) return lookup->keys;
  return none;
}

std::vector<ExprPtr> Measure::expressions() const {
  std::vector<ExprPtr> all = {filter};
  const auto add = [&all](const std::vector<ExprPtr>& more) { all.insert(all.end(), more.begin(), more.end()); };
  std::visit(ByKind{[&](const Predicate& predicate) { add({predicate.holds, predicate.tally}); },
                    [&](const Uniqueness& uniqueness) {
                      add(uniqueness.keys);
                      all.push_back(uniqueness.order_by);
                    },
                    [&](const Lookup& lookup) { add(lookup.keys); },
                    [&](const Aggregate& aggregate) { all.push_back(aggregate.value); },
                    [&](const Sequence& sequence) {
                      add(sequence.within);
                      add(sequence.values);
                    },
                    [&](const Match& match) {
                      add(match.keys);
                      add(match.values);
                    },
                    [](const Query&) {}, [](const WellFormed&) {}},
             kind);
  if (grouping) {
    add(grouping->keys);
    for (const Measure& measure : grouping->alongside) add(measure.expressions());
  }
  std::erase(all, nullptr);
  return all;
}

bool Measure::counts_rows_only() const { return is<Aggregate>() && value() == nullptr; }

std::vector<const OtherTable*> Measure::others() const {
  std::vector<const OtherTable*> all;
  if (const auto* lookup = as<Lookup>()) all.push_back(&lookup->other);
  if (const auto* match = as<Match>()) all.push_back(&match->other);
  if (const auto* query = as<Query>()) {
    for (const OtherTable& other : query->tables) all.push_back(&other);
  }
  if (grouping && grouping->other) all.push_back(&*grouping->other);
  return all;
}

std::vector<std::string> Measure::table_names() const {
  std::vector<std::string> names;
  if (!table_name.empty()) names.push_back(table_name);
  for (const OtherTable* other : others()) names.push_back(other->name);
  return names;
}

bool Measure::reads(size_t some_table) const {
  return table == some_table || std::ranges::count(others(), some_table, &OtherTable::position) > 0;
}

}  // namespace sluice
