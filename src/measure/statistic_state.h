// What the native executor keeps of a statistic while it scans. Each thread has a state, and they merge at the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/assert.h"
#include "measure/figure.h"
#include "measure/statistic.h"
#include "value/vector.h"

namespace sluice {

/// Groups are numbered from 0, by each state for itself.
using GroupId = uint32_t;

/// One batch of a statistic's operand.
struct TakenValues {
  /// With no dictionary. Null if the measure counts rows.
  const Vector* values = nullptr;
  /// 1 for each row to take in, whose value is then present. Null for all the rows, but only if `values` is.
  const uint8_t* take = nullptr;
  size_t size = 0;

  [[nodiscard]] bool takes(size_t row) const { return take == nullptr || take[row] == 1; }
  [[nodiscard]] size_t count() const { return take == nullptr ? size : count_bytes(take, size, 1); }

  /// Calls `visit(row, value)` for each row that is taken, in a loop of its own for each layout. The value is missing
  /// if the measure counts rows.
  template <typename Visit>
  [[gnu::flatten]] void for_each(Visit visit) const {
    if (values == nullptr) return each(visit, [](size_t /*row*/) { return Value{}; });
    const Type type = values->type;
    switch (values->layout) {
      case Layout::Integers:
        return each(visit, [items = values->integers(), one = value_of(1, type)](size_t row) {
          return Value::of(one.kind, Int128{items[row]} * static_cast<int64_t>(one.exact), one.scale);
        });
      case Layout::Floats:
        return each(visit,
                    [items = values->floats(), type](size_t row) { return Value::floating(items[row], type.single); });
      case Layout::Texts:
        return each(visit, [items = values->texts(), type](size_t row) { return Value::of(type.kind, items[row]); });
      case Layout::Values:
        return each(visit, [items = values->values()](size_t row) -> const Value& { return items[row]; });
    }
  }

 private:
  template <typename Visit, typename ValueAt>
  void each(Visit visit, ValueAt value_at) const {
    // A copy, which the compiler can tell that `visit` leaves alone.
    const TakenValues batch = *this;
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.takes(row)) visit(row, value_at(row));
    }
  }
};

/// A group's figure depends neither on the order of its values, nor on how they were shared among states.
class StatisticState {
 public:
  virtual ~StatisticState() = default;

  /// Adds empty groups until there are so many.
  virtual void grow_to(size_t groups) = 0;
  /// Takes in a batch whose rows are all of one group.
  virtual void update(const TakenValues& batch, GroupId group) = 0;
  /// The same, with a group for each row. That of a row that is not taken may be any number.
  virtual void update(const TakenValues& batch, std::span<const GroupId> groups) = 0;
  /// Takes in some groups of a state of the same statistic: its `theirs[i]` is `ours[i]` here. Several threads may
  /// merge from one state at once.
  virtual void merge(const StatisticState& other, std::span<const GroupId> theirs, std::span<const GroupId> ours) = 0;
  /// After the last update and merge. Groups are finished in ascending order, each at most once.
  [[nodiscard]] virtual Figure finish(GroupId group) = 0;
};

/// The state of one group. It takes in a whole batch or one value, which is missing if the measure counts rows.
template <typename T>
concept Accumulator = requires(T accumulator, const T& other, const TakenValues& batch, const Value& value) {
  accumulator.add(batch);
  accumulator.add(value);
  accumulator.merge(other);
  Figure(other.finish());
};

template <Accumulator OneGroup>
class AccumulatorPerGroup final : public StatisticState {
 public:
  void grow_to(size_t groups) override {
    SLUICE_ASSERT(groups >= groups_.size());
    groups_.resize(groups);
  }

  void update(const TakenValues& batch, GroupId group) override { groups_.at(group).add(batch); }

  void update(const TakenValues& batch, std::span<const GroupId> groups) override {
    SLUICE_ASSERT(groups.size() == batch.size);
    batch.for_each([all = groups_.data(), groups](size_t row, const Value& value) { all[groups[row]].add(value); });
  }

  void merge(const StatisticState& other, std::span<const GroupId> theirs, std::span<const GroupId> ours) override {
    const std::vector<OneGroup>& others = dynamic_cast<const AccumulatorPerGroup&>(other).groups_;
    SLUICE_ASSERT(theirs.size() == ours.size());
    for (size_t i = 0; i < theirs.size(); ++i) groups_.at(ours[i]).merge(others.at(theirs[i]));
  }

  [[nodiscard]] Figure finish(GroupId group) override { return Figure(groups_.at(group).finish()); }

 private:
  std::vector<OneGroup> groups_;
};

/// The usual Statistic::new_state.
template <Accumulator OneGroup>
std::unique_ptr<StatisticState> state_made_of(const StateSetting& /*setting*/) {
  return std::make_unique<AccumulatorPerGroup<OneGroup>>();
}

}  // namespace sluice
