#include <algorithm>

#include "measure/execute.h"

namespace sluice {
namespace {

/// Equal measures share their expressions, so their addresses will do.
size_t hash_of(const Measure& measure) {
  size_t hash = measure.table;
  const auto mix_in = [&hash](const std::vector<ExprPtr>& expressions) {
    for (const ExprPtr& expression : expressions) hash = hash * 31 + std::hash<ExprPtr>()(expression);
  };
  mix_in(measure.expressions());
  for (const OtherTable* other : measure.others()) mix_in(other->expressions());
  return hash;
}

}  // namespace

size_t Plan::add(const Measure& measure) {
  for (size_t i = positions.size(); i < measures.size(); ++i) positions.emplace(hash_of(measures[i]), i);
  const auto [first, last] = positions.equal_range(hash_of(measure));
  const auto equal = std::find_if(first, last, [&](const auto& known) { return measures[known.second] == measure; });
  if (equal != last) return equal->second;
  measures.push_back(measure);
  return measures.size() - 1;
}

}  // namespace sluice
