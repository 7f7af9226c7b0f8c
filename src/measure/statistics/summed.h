// What the statistics that are read from an exact sum share.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "measure/exact_sum.h"
#include "measure/sql_values.h"
#include "measure/statistic_state.h"
#include "measure/statistics/compact_sum.h"

namespace sluice {

/// A group has a CompactSum until it outgrows that, and then an ExactSum. `Read` and `ReadCompact` give the figure.
template <Value (ExactSum::*Read)() const, auto ReadCompact, ExactSum::Squares WithSquares = ExactSum::Squares::Skipped>
class Summed final : public StatisticState {
 public:
  static std::unique_ptr<StatisticState> make(const StateSetting& /*setting*/) { return std::make_unique<Summed>(); }

  static Answer<Figure> ask(SqlValues& values) {
    return [sum = values.sum(WithSquares)] { return Figure((sum().*Read)()); };
  }

  void grow_to(size_t groups) override {
    SLUICE_ASSERT(groups >= groups_.size());
    groups_.resize(groups);
  }

  void update(const TakenValues& batch, GroupId group) override {
    Compact& sum = groups_.at(group);
    // An ExactSum is the quicker with a whole batch, but may then grow too large to have many of.
    if (groups_.size() == 1) return exact_sum_of(sum).add(*batch.values, batch.take, batch.size);
    add_each(batch, [&sum](size_t /*row*/) -> Compact& { return sum; });
  }

  void update(const TakenValues& batch, std::span<const GroupId> groups) override {
    SLUICE_ASSERT(groups.size() == batch.size);
    add_each(batch, [all = groups_.data(), groups](size_t row) -> Compact& { return all[groups[row]]; });
  }

  void merge(const StatisticState& other, std::span<const GroupId> theirs, std::span<const GroupId> ours) override {
    const auto& from = dynamic_cast<const Summed&>(other);
    SLUICE_ASSERT(theirs.size() == ours.size());
    for (size_t i = 0; i < theirs.size(); ++i) {
      const Compact& their_sum = from.groups_.at(theirs[i]);
      Compact& our_sum = groups_.at(ours[i]);
      if (const std::optional<uint32_t> place = their_sum.forwarded_to()) {
        exact_sum_of(our_sum).merge(from.outgrown_[*place]);
      } else if (!our_sum.merge(their_sum)) {
        their_sum.add_to(exact_sum_of(our_sum));
      }
    }
  }

  [[nodiscard]] Figure finish(GroupId group) override {
    const Compact& sum = groups_.at(group);
    if (const std::optional<uint32_t> place = sum.forwarded_to()) return Figure((outgrown_[*place].*Read)());
    if (const std::optional<Value> figure = (sum.*ReadCompact)()) return Figure(*figure);
    ExactSum exact(WithSquares);
    sum.add_to(exact);
    return Figure((exact.*Read)());
  }

 private:
  using Compact = CompactSum<WithSquares>;

  template <typename SumAt>
  void add_each(const TakenValues& batch, SumAt sum_at) {
    batch.for_each([this, values = batch.values, sum_at](size_t row, const Value& number) {
      if (!sum_at(row).add_quickly(number)) [[unlikely]]
        add_slowly(sum_at(row), *values, row);
    });
  }

  /// It reads the number again, so that the quick way can keep its own in registers.
  [[gnu::noinline]] void add_slowly(Compact& sum, const Vector& numbers, size_t row) {
    const Value number = numbers.at(row);
    if (!sum.add(number)) exact_sum_of(sum).add(number);
  }

  /// Moves the group to one, if it has none yet.
  ExactSum& exact_sum_of(Compact& sum) {
    if (const std::optional<uint32_t> place = sum.forwarded_to()) return outgrown_[*place];
    sum.add_to(outgrown_.emplace_back(WithSquares));
    sum.forward_to(static_cast<uint32_t>(outgrown_.size() - 1));
    return outgrown_.back();
  }

  std::vector<Compact> groups_;
  std::vector<ExactSum> outgrown_;
};

}  // namespace sluice
