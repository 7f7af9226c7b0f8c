#include "measure/grouping.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "store/natural_order.h"

namespace sluice {
namespace {

/// By their text, which is the same from any source.
bool key_precedes(const std::vector<Cell>& one, const std::vector<Cell>& other) {
  for (size_t i = 0; i < one.size(); ++i) {
    const bool one_is_missing = one[i].kind == Cell::Kind::Missing;
    if (one_is_missing != (other[i].kind == Cell::Kind::Missing)) return one_is_missing;
    if (one[i].text != other[i].text) return naturally_before(one[i].text, other[i].text);
  }
  return false;
}

bool is_worse(const FailedGroup& one, const FailedGroup& other) {
  if (one.distance != other.distance) return one.distance > other.distance;
  return key_precedes(one.key, other.key);
}

}  // namespace

std::vector<const Measure*> Grouping::parts(const Measure& grouped) const {
  std::vector<const Measure*> all = {&grouped};
  for (const Measure& measure : alongside) all.push_back(&measure);
  return all;
}

Measure Grouping::measure_of_other() const {
  const OtherTable& table = other.value();
  return {.kind = Aggregate{statistic_of_other, table.values.empty() ? nullptr : table.values[0]},
          .table_name = table.name,
          .filter = table.filter,
          .table = table.position};
}

GroupReview::GroupReview(const Grouping& grouping) : grouping_(grouping) {
  if (grouping.purpose == Grouping::Purpose::Distribution) found_.census = Census(grouping.keys.back()->locale.get());
}

void GroupReview::add(std::span<const Metric> metrics, const std::function<std::vector<Cell>()>& key,
                      std::optional<RowId> first_failed) {
  const bool has_rows = metrics.front().selected() > 0;
  const bool is_in_other = grouping_.other && metrics.back().selected() > 0;
  if (!has_rows && !is_in_other) return;
  ++found_.groups;
  add_to_totals(metrics);
  if (grouping_.purpose != Grouping::Purpose::Test) {
    if (!found_.census.has_overflowed()) found_.census.add(key(), metrics.front());
    return;
  }

  const bool is_absent = !has_rows && grouping_.other_lists_groups;
  const std::optional<double> distance = is_absent ? std::numeric_limits<double>::infinity() : grouping_.test(metrics);
  if (!distance) return;
  ++found_.failed_groups;
  if (is_full() && *distance < found_.worst.back().distance) return;
  FailedGroup group{.key = key(), .is_absent = is_absent, .distance = *distance, .first_failed = first_failed};
  if (is_full() && !is_worse(group, found_.worst.back())) return;
  for (const Metric& metric : metrics) group.metrics.push_back(metric.figures());
  keep(std::move(group));
}

void GroupReview::add_to_totals(std::span<const Metric> metrics) {
  if (found_.totals.size() < metrics.size()) found_.totals.resize(metrics.size());
  for (size_t i = 0; i < metrics.size(); ++i) {
    Metric& total = found_.totals[i];
    total.asserted += metrics[i].asserted;
    total.failed += metrics[i].failed;
    total.missing += metrics[i].missing;
    total.unreadable += metrics[i].unreadable;
  }
}

void GroupReview::keep(FailedGroup group) {
  std::vector<FailedGroup>& worst = found_.worst;
  worst.insert(std::ranges::upper_bound(worst, group, is_worse), std::move(group));
  if (worst.size() > kMostNamed) worst.pop_back();
}

void GroupReview::merge(GroupReview other) {
  found_.groups += other.found_.groups;
  found_.failed_groups += other.found_.failed_groups;
  add_to_totals(other.found_.totals);
  found_.census.merge(other.found_.census);
  for (FailedGroup& group : other.found_.worst) keep(std::move(group));
}

GroupOutcome GroupReview::outcome() && {
  found_.totals.resize(grouping_.count_metrics());
  return std::move(found_);
}

}  // namespace sluice
