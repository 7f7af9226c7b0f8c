#include "gate/row_picker.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace sluice {
namespace {

constexpr int kMostRounds = 8;

/// The outcome can depend on which key picks first, so that must not be the order of the suite. Of the checks that
/// share a measure, only the first picks.
std::vector<RowPicker::Candidate> in_picking_order(std::vector<RowPicker::Candidate> keys) {
  std::ranges::sort(keys, {}, [](const RowPicker::Candidate& key) {
    const Check& check = *key.check->check;
    return std::tie(check.claim.fields, check.spec.id);
  });
  std::vector<RowPicker::Candidate> distinct;
  std::set<size_t> measures;
  for (const RowPicker::Candidate& key : keys) {
    const bool is_new = measures.insert(key.check->measures[0]).second;
    if (is_new) distinct.push_back(key);
  }
  return distinct;
}

}  // namespace

RowPicker::RowPicker(const Plan& plan, size_t table, const std::vector<Candidate>& checks, const Resources& resources,
                     std::deque<Metric>& kept)
    : plan_(plan), table_(table), resources_(resources), kept_(kept) {
  std::vector<Candidate> keys;
  for (const Candidate& each : checks) {
    if (each.check->check->rule->scope == Rule::Scope::Key) {
      keys.push_back(each);
    } else {
      take(*each.check, *each.in_whole_table);
    }
  }
  // `unique` goes last and picks among the rows that are left, so that a good replay survives a broken first copy.
  pick_among_clashes(in_picking_order(std::move(keys)));
}

void RowPicker::pick_among_clashes(const std::vector<Candidate>& keys) {
  // The row that one key keeps may lose under another, and the first must then pick again, until no count changes.
  bool settled = false;
  for (int round = 0; round < kMostRounds && !settled; ++round) {
    const bool changed = pick_again(keys);
    settled = !changed || keys.size() == 1;
  }
  // Rows that a later key let back in may clash under an earlier one. Two keys that have settled leave none such.
  if (settled && keys.size() <= 2) return;
  for (size_t i = 0; i + 1 < keys.size(); ++i) take(*keys[i].check, losers_among_the_rest(keys[i]));
}

bool RowPicker::pick_again(const std::vector<Candidate>& keys) {
  bool changed = false;
  for (const Candidate& key : keys) {
    const uint64_t before = count_of(*key.check);
    let_back_in(*key.check);
    take(*key.check, losers_among_the_rest(key));
    if (count_of(*key.check) != before) changed = true;
  }
  return changed;
}

void RowPicker::take(const PlannedCheck& check, const Metric& rows) {
  if (rows.failed == 0) return;
  steps_.push_back({check.check->name, &measure_of(check)});
  taken_.push_back({&check, &rows});
}

void RowPicker::let_back_in(const PlannedCheck& key) {
  const size_t entries = std::erase_if(taken_, [&](const Taken& taken) { return taken.check == &key; });
  if (entries > 0) steps_.push_back({.check = key.check->name, .measure = &measure_of(key), .lets_back_in = true});
}

const Metric& RowPicker::losers_among_the_rest(const Candidate& key) {
  if (taken_.empty()) return *key.in_whole_table;
  const FailedRows gone = rows();
  Plan again{
      .tables = plan_.tables, .measures = {measure_of(*key.check)}, .examples = plan_.examples, .keeps_all_rows = true};
  again.tables[table_].excluded = &gone.rows();
  again.tables[table_].set_aside_by = steps_;
  Metric& metric = kept_.emplace_back(std::move(execute(again, resources_).measures[0]));
  if (!metric.error.empty()) throw Error(metric.error);
  return metric;
}

FailedRows RowPicker::rows() const {
  FailedRows rows;
  for (const Taken& taken : taken_) rows.add(taken.check->check->name, taken.rows->failed_rows);
  return rows;
}

uint64_t RowPicker::count_of(const PlannedCheck& check) const {
  uint64_t count = 0;
  for (const Taken& taken : taken_) {
    if (taken.check->measures[0] == check.measures[0]) count += taken.rows->failed;
  }
  return count;
}

const Metric* RowPicker::examples_of(const PlannedCheck& check) const {
  const auto found =
      std::ranges::find(taken_, check.measures[0], [](const Taken& taken) { return taken.check->measures[0]; });
  return found != taken_.end() ? found->rows : nullptr;
}

}  // namespace sluice
