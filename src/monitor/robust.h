// Summaries of numbers that a few wild ones do not move.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sluice::monitor {

/// 0 if there are none.
double median_of(std::vector<double> numbers);

/// Of the `count` numbers before `end`, or as many as there are from `first` on.
double median_before(std::span<const double> numbers, size_t end, size_t count, size_t first = 0);

/// The root mean square of the errors, leaving out the wild ones. None up to `never_wild` is, since where most errors
/// are 0 any other would be.
double spread_of(std::span<const double> errors, double never_wild);

}  // namespace sluice::monitor
