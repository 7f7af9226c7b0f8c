// What `min` and `max` share.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "measure/statistic_state.h"
#include "value/convert.h"
#include "value/number.h"

namespace sluice {

/// Keeps the value of each group that comes before all others by `Precedes`, which is std::less<> or std::greater<>.
template <typename Precedes>
class Extremes final : public StatisticState {
 public:
  static std::unique_ptr<StatisticState> make(const StateSetting& /*setting*/) { return std::make_unique<Extremes>(); }

  void grow_to(size_t groups) override {
    SLUICE_ASSERT(groups >= best_.size());
    best_.resize(groups);
  }

  void update(const TakenValues& batch, GroupId group) override {
    const Vector& values = *batch.values;
    switch (values.layout) {
      case Layout::Integers:
        return offer_best_of(batch, values.integers(), group);
      case Layout::Floats:
        return offer_best_of(batch, values.floats(), group);
      case Layout::Texts:
        return offer_best_of(batch, values.texts(), group);
      case Layout::Values:
        return offer_each(batch, [group](size_t /*row*/) { return group; });
    }
  }

  void update(const TakenValues& batch, std::span<const GroupId> groups) override {
    SLUICE_ASSERT(groups.size() == batch.size);
    offer_each(batch, [groups](size_t row) { return groups[row]; });
  }

  void merge(const StatisticState& other, std::span<const GroupId> theirs, std::span<const GroupId> ours) override {
    const auto& from = dynamic_cast<const Extremes&>(other);
    SLUICE_ASSERT(theirs.size() == ours.size());
    for (size_t i = 0; i < theirs.size(); ++i) offer(from.best_of(theirs[i]), ours[i]);
  }

  [[nodiscard]] Figure finish(GroupId group) override { return Figure(plainly_spelled(best_of(group))); }

 private:
  template <typename Item>
  void offer_best_of(const TakenValues& batch, const Item* items, GroupId group) {
    const uint8_t* take = batch.take;
    const size_t size = batch.size;
    size_t best_row = std::find(take, take + size, 1) - take;
    if (best_row == size) return;
    Item best = items[best_row];
    for (size_t row = best_row + 1; row < size; ++row) {
      if (Precedes()(items[row], best) && take[row] == 1) [[unlikely]] {
        best = items[row];
        best_row = row;
      }
    }
    offer_row(*batch.values, best_row, group);
  }

  template <typename GroupAt>
  void offer_each(const TakenValues& batch, GroupAt group_at) {
    batch.for_each([this, all = best_.data(), values = batch.values, group_at](size_t row, const Value& value) {
      if (!offer_quickly(value, all[group_at(row)])) [[unlikely]]
        offer_row(*values, row, group_at(row));
    });
  }

  /// False unless the value is much like the best so far.
  static bool offer_quickly(const Value& value, Value& best) {
    const bool is_alike = value.kind == best.kind && value.single == best.single && value.scale == best.scale;
    if (is_alike && value.kind == Kind::Float) {
      if (Precedes()(value.real, best.real)) best.real = value.real;
    } else if (is_alike && (is_exact(value.kind) || is_moment(value.kind))) {
      if (Precedes()(Int128{value.exact}, Int128{best.exact})) best.exact = value.exact;
    } else if (!is_short_decimal(value) || !is_short_decimal(best)) {
      return false;
    } else if (Precedes()(times_ten_to(value, best.scale), times_ten_to(best, value.scale))) {
      best.kind = value.kind;
      best.scale = value.scale;
      best.exact = value.exact;
    }
    return true;
  }

  /// It reads the value again, so that the quick way can keep its own in registers.
  [[gnu::noinline]] void offer_row(const Vector& values, size_t row, GroupId group) { offer(values.at(row), group); }

  void offer(Value value, GroupId group) {
    static const Locale utc;
    if (!value.present() || offer_quickly(value, best_.at(group))) return;
    if (value.kind == Kind::Cell) value.kind = Kind::Text;
    if (best_[group].present() && !Precedes()(compare(value, best_of(group), utc).value_or(0), 0)) return;
    best_[group] = value;
    if (!has_bytes(value.kind)) return;
    texts_.resize(best_.size());
    texts_[group] = value.text();
  }

  [[nodiscard]] Value best_of(GroupId group) const {
    const Value& best = best_.at(group);
    return has_bytes(best.kind) ? Value::of(best.kind, texts_[group]) : best;
  }

  static bool is_short_decimal(const Value& value) {
    return is_exact(value.kind) && value.scale >= 0 && value.scale <= 18 &&
           value.exact == static_cast<int64_t>(value.exact);
  }
  static Int128 times_ten_to(const Value& short_decimal, int exponent) {
    return Int128{static_cast<int64_t>(short_decimal.exact)} * static_cast<int64_t>(power_of_ten(exponent));
  }

  /// So that the figure is the same whichever of 1.5 and 1.50, or of 0 and -0, came first.
  static Value plainly_spelled(const Value& value) {
    if (is_exact(value.kind)) return normalise(value);
    if (value.kind == Kind::Float) return Value::floating(value.real + 0.0, value.single);
    return value;
  }

  /// Of a text, only the kind counts.
  std::vector<Value> best_;
  /// Empty until a text is met.
  std::vector<std::string> texts_;
};

}  // namespace sluice
