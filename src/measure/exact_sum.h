#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "value/vector.h"

namespace sluice {

/// The sum of numbers, and of their squares, with no rounding and no overflow. Floats are summed exactly too, so the
/// result does not depend on the order in which threads meet them.
class ExactSum {
 public:
  enum class Squares : uint8_t { Skipped, Summed };

  explicit ExactSum(Squares squares);
  ExactSum(ExactSum&&) noexcept;
  ~ExactSum();

  /// Adds each number whose byte in `take` is 1.
  void add(const Vector& numbers, const uint8_t* take, size_t count);
  void add(const Value& number);
  /// Adds an exact number so many times.
  void add_copies(const Value& number, uint32_t copies);
  void merge(const ExactSum& other);

  // For numbers that a database has summed. Each total is a decimal of any length, times a power of two.
  void add_count(uint64_t count, bool of_floats);
  void add_to_sum(std::string_view decimal, int binary_exponent);
  void add_to_squares(std::string_view decimal, int binary_exponent);
  void add_infinity(bool negative);

  // Each is rounded once, at the end, and is missing if there were too few numbers.
  [[nodiscard]] Value sum() const;
  [[nodiscard]] Value mean() const;
  /// That of a sample. The squares must have been summed.
  [[nodiscard]] Value standard_deviation() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice
