#pragma once

#include <cstdint>
#include <span>

#include "exec/native/order/point.h"
#include "expr/evaluator.h"
#include "measure/sequence.h"

namespace sluice {

/// Reads one of Sequence::values as Points. One for each thread.
class PointReader {
 public:
  /// Both must outlive it.
  PointReader(const Expr& value, const SequenceTerms& terms);

  /// Starts on a batch, and returns its values as they are stored. Points of the batch before are then gone.
  const Vector& start(Evaluator& evaluator);
  /// Whether each value that is present can be read, and the values are in the order of Vector::integers().
  [[nodiscard]] bool has_ordered_integers() const;

  /// Unreadable too if the terms have no use for its kind.
  Point read(size_t row) {
    const bool is_there = stored_->states == nullptr || stored_->states[row] == kPresent;
    if (holds_digits_ && is_there) return point_of_digits(stored_->integers()[row], stored_->type.scale, arena_);
    return read_value(stored_->at(row));
  }
  /// Of the first `count` rows.
  std::span<Point> read_all(size_t count);

 private:
  Point read_value(const Value& value);
  Point read_text(const Value& text);
  Point read_typed(const Value& value);
  [[nodiscard]] bool has_use_for(Kind kind) const;

  const Expr& value_;
  const SequenceTerms& terms_;
  const Locale& locale_;
  bool wants_integers_;
  bool takes_numbers_;
  bool on_wall_clock_;

  const Vector* stored_ = nullptr;
  /// Whether it has exact numbers that serve as they are.
  bool holds_digits_ = false;
  Arena arena_;
  Buffer<Point> points_;
};

}  // namespace sluice
