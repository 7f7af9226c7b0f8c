#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "measure/statistic.h"
#include "value/vector.h"

namespace sluice {

/// The sum of numbers, and of their squares, with no rounding and no overflow. Floats are summed exactly too, so the
/// result does not depend on the order in which threads meet them.
class ExactSum {
 public:
  explicit ExactSum(bool with_squares);
  ExactSum(ExactSum&&) noexcept;
  ~ExactSum();

  /// Adds each number whose byte in `take` is 1.
  void add(const Vector& numbers, const uint8_t* take, size_t count);
  void merge(const ExactSum& other);

  // For numbers that a database has summed:
  void add_count(uint64_t count, bool of_floats);
  /// To the sum (`degree` 1) or the sum of squares (2): a decimal of any length, times a power of two.
  void add_total(int degree, std::string_view decimal, int binary_exponent);
  void add_infinity(int sign);

  /// The Sum, the Mean or a sample's Stddev. It is rounded once, at the end, and missing if there were too few numbers.
  [[nodiscard]] Value figure(Statistic statistic) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice
