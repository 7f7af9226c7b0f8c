// What `min` and `max` share.
#pragma once

#include <algorithm>

#include "measure/statistic_state.h"
#include "value/convert.h"
#include "value/number.h"

namespace sluice {

/// Keeps the value that comes before all others by `Precedes`, which is std::less<> or std::greater<>.
template <typename Precedes>
class Extreme {
 public:
  void add(const TakenValues& batch) {
    const Vector& values = *batch.values;
    switch (values.layout) {
      case Layout::Integers:
        return add_best_of(batch, values.integers());
      case Layout::Floats:
        return add_best_of(batch, values.floats());
      case Layout::Texts:
        return add_best_of(batch, values.texts());
      case Layout::Values:
        for (size_t row = 0; row < batch.size; ++row) {
          if (batch.take[row] == 1) add(values.at(row));
        }
        return;
    }
  }

  void add(Value value) {
    if (value.kind == Kind::Cell) value.kind = Kind::Text;
    if (value.present() && is_better(value)) best_ = Figure(plainly_spelled(value));
  }

  void merge(const Extreme& other) { add(other.best_.value()); }
  [[nodiscard]] Figure finish() const { return best_; }

 private:
  template <typename Item>
  void add_best_of(const TakenValues& batch, const Item* items) {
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
    add(batch.values->at(best_row));
  }

  [[nodiscard]] bool is_better(const Value& value) const {
    static const Locale utc;
    const Value best = best_.value();
    return !best.present() || Precedes()(compare(value, best, utc).value_or(0), 0);
  }

  /// So that the figure is the same whichever of 1.5 and 1.50, or of 0 and -0, came first.
  static Value plainly_spelled(const Value& value) {
    if (is_exact(value.kind)) return normalise(value);
    if (value.kind == Kind::Float) return Value::floating(value.real + 0.0, value.single);
    return value;
  }

  Figure best_;
};

}  // namespace sluice
