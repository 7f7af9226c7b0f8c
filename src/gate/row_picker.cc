#include "gate/row_picker.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr int kMostRounds = 8;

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
  pick_among_clashes(std::move(keys));
}

void RowPicker::pick_among_clashes(std::vector<Candidate> keys) {
  // The outcome can depend on which key picks first, so that must not be the order of the suite.
  std::ranges::sort(
      keys, {}, [](const Candidate& key) { return std::tie(key.check->check->claim.fields, key.check->check->id); });
  const auto measure_position = [](const Candidate& key) { return key.check->measures[0]; };
  for (size_t i = keys.size(); i-- > 0;) {
    const bool repeats_earlier =
        std::ranges::find(keys, measure_position(keys[i]), measure_position) != keys.begin() + i;
    if (repeats_earlier) keys.erase(keys.begin() + i);
  }
  // The row that one key keeps may lose under another, and the first must then pick again, until no count changes.
  bool changed = true;
  for (int round = 0; changed && round < kMostRounds; ++round) {
    changed = false;
    for (const Candidate& key : keys) {
      const uint64_t before = count_of(*key.check);
      let_back_in(*key.check);
      take(*key.check, losers_among_the_rest(key));
      changed |= keys.size() > 1 && count_of(*key.check) != before;
    }
  }
  // Rows that a later key let back in may clash under an earlier one. Two keys that have settled leave none such.
  if (keys.size() <= 2 && !changed) return;
  for (size_t i = 0; i + 1 < keys.size(); ++i) take(*keys[i].check, losers_among_the_rest(keys[i]));
}

void RowPicker::take(const PlannedCheck& check, const Metric& rows) {
  if (rows.failed == 0) return;
  steps_.push_back({check.check->name, &measure_of(check)});
  taken_.push_back({&check, &rows});
}

void RowPicker::let_back_in(const PlannedCheck& key) {
  const size_t entries = std::erase_if(taken_, [&](const Taken& taken) { return taken.check == &key; });
  if (entries > 0) steps_.push_back({key.check->name, &measure_of(key), true});
}

const Metric& RowPicker::losers_among_the_rest(const Candidate& key) {
  if (taken_.empty()) return *key.in_whole_table;
  const FailedRows gone = rows();
  Plan again{
      .tables = plan_.tables, .measures = {measure_of(*key.check)}, .examples = plan_.examples, .keeps_all_rows = true};
  again.tables[table_].excluded = &gone.rows();
  again.tables[table_].set_aside_by = steps_;
  Metric& measured = kept_.emplace_back(std::move(execute(again, resources_).measures[0]));
  if (!measured.error.empty()) throw Error(measured.error);
  return measured;
}

FailedRows RowPicker::rows() const {
  FailedRows faults;
  for (const Taken& taken : taken_) faults.add(taken.check->check->name, taken.rows->failed_rows);
  return faults;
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
