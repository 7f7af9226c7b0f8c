#include "measure/measure.h"

namespace sluice {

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
                    [&](const Aggregate& aggregate) { all.push_back(aggregate.value); }, [](const WellFormed&) {}},
             kind);
  std::erase(all, nullptr);
  return all;
}

bool Measure::counts_rows_only() const { return is<Aggregate>() && value() == nullptr; }

const std::string& Measure::other_table_name() const {
  const auto* lookup = as<Lookup>();
  return lookup != nullptr ? lookup->other_table_name : table_name;
}

std::optional<size_t> Measure::table_looked_in() const {
  if (const auto* lookup = as<Lookup>()) return lookup->other_table;
  return std::nullopt;
}

}  // namespace sluice
