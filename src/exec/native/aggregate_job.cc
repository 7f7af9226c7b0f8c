#include <algorithm>
#include <array>

#include "exec/native/job.h"
#include "measure/statistic_state.h"

namespace sluice {
namespace {

/// All the rows that a measure selects are one group.
constexpr GroupId kOnlyGroup = 0;

/// What a value's state makes of its row: a present one passes, and a missing one is not asserted.
uint8_t outcome_of(uint8_t state) {
  static_assert(kPresent + 1 == kTrue && kMissing + 1 == kUnknown && kUnreadable + 1 == kUndecidable);
  return state + 1;
}

class AggregateJob : public Job {
 public:
  AggregateJob(const Aggregate& aggregate, ExprPtr filter, const JobSetting& setting)
      : value_(aggregate.value), filter_(std::move(filter)), tallies_(setting.workers, Tally(setting)) {
    for (unsigned i = 0; i < setting.workers; ++i) {
      states_.push_back(aggregate.new_state(setting.key_quota));
      states_.back()->grow_to(1);
    }
  }

  const uint8_t* take(Rows& rows) override {
    if (!value_ && !filter_ && rows.unreadable_groups == nullptr) {
      take_every_row(rows);
      return nullptr;
    }
    const Vector* values = value_ ? &rows.evaluator.values(*value_) : nullptr;
    uint8_t* present = nullptr;
    if (values != nullptr && values->states != nullptr) {
      present = rows.scratch.room(rows.size);
      std::transform(values->states, values->states + rows.size, present,
                     [](uint8_t state) { return outcome_of(state); });
    }
    const uint8_t* outcomes = rows.select(present, filter_);
    tallies_[rows.worker].count(outcomes, rows);
    states_[rows.worker]->update({.values = values, .take = outcomes, .size = rows.size}, kOnlyGroup);
    return outcomes;
  }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    StatisticState& all = *states_[0];
    for (size_t i = 1; i < states_.size(); ++i) all.merge(*states_[i], std::array{kOnlyGroup}, std::array{kOnlyGroup});
    out.own = all.finish(kOnlyGroup);
  }

 private:
  /// A malformed record is a row of the table, though no filter can select it.
  void take_every_row(const Rows& rows) {
    const size_t count = rows.size - (rows.excluded != nullptr ? count_bytes(rows.excluded, rows.size, 1) : 0);
    tallies_[rows.worker].asserted += count;
    states_[rows.worker]->update({.size = count}, kOnlyGroup);
  }

  ExprPtr value_;
  ExprPtr filter_;
  // One for each worker.
  std::vector<Tally> tallies_;
  std::vector<std::unique_ptr<StatisticState>> states_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Aggregate& aggregate, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<AggregateJob>(aggregate, filter, setting);
}

}  // namespace sluice
