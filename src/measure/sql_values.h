#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "measure/exact_sum.h"
#include "measure/statistic.h"

namespace sluice {

/// A statistic's operand in a database, over the rows that the measure selects. It deals with what differs between
/// dialects. Each question adds to one shared query, and may throw Untranslatable.
class SqlValues {
 public:
  virtual ~SqlValues() = default;

  /// The operand, which binds as tightly as a name does.
  [[nodiscard]] virtual const std::string& sql() const = 0;

  /// How many values are present. With no operand, how many rows there are.
  virtual Answer<uint64_t> count() = 0;
  virtual Answer<uint64_t> count_where(const std::string& condition) = 0;
  /// The value that an aggregate function such as `min` picks, with text in the order of its code points.
  virtual Answer<Figure> pick(std::string_view function) = 0;
  virtual Answer<ExactSum> sum(ExactSum::Squares squares) = 0;

  /// Where a quantile lies between two values.
  enum class Neighbour : uint8_t { Lower, Upper };
  /// The value at that one of ranks_of_quantile(), for the quantile that the measure is of.
  virtual Answer<Figure> next_to_quantile(Neighbour neighbour) = 0;
  /// As Aggregate::quantile.
  [[nodiscard]] virtual uint32_t quantile() const = 0;
};

}  // namespace sluice
