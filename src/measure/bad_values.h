// What both executors count to explain a failure: the values that its rows have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "measure/measure.h"
#include "sluice/result.h"

namespace sluice {

/// Commonest first. Each has a cell for each of bad_value_parts().
using BadValues = std::vector<Explanation::Common>;

inline constexpr size_t kMostBadValues = 5;

/// Whether it looks only at whether its argument is missing or empty.
inline bool asks_only_presence(Op op) { return op == Op::IsMissing || op == Op::IsEmpty; }

/// What a failing row's value is made of: a key's parts, or the columns whose values a predicate reads. Each reads one
/// column. Empty if there are none, or too many for a combination to be worth reading.
std::vector<ExprPtr> bad_value_parts(const Measure& measure);

/// The fewest failing rows that a value must have to stand out.
uint64_t fewest_rows_to_tell(const Measure& measure);

}  // namespace sluice
