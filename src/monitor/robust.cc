#include "monitor/robust.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sluice::monitor {
namespace {

/// In median errors. Of normal noise, this keeps all but one error in a thousand.
constexpr double kWildError = 4.5;

}  // namespace

double median_of(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + numbers.size() / 2;
  std::ranges::nth_element(numbers, middle);
  if (numbers.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(numbers.begin(), middle), *middle);
}

double median_before(std::span<const double> numbers, size_t end, size_t count, size_t first) {
  const size_t begin = end - std::min(count, end - first);
  return median_of({numbers.begin() + begin, numbers.begin() + end});
}

double spread_of(std::span<const double> errors, double never_wild) {
  std::vector<double> sizes;
  for (const double error : errors) sizes.push_back(std::abs(error));
  const double wild = std::max(kWildError * median_of(sizes), never_wild);
  std::erase_if(sizes, [&](double size) { return size > wild; });
  if (sizes.empty()) return 0;
  return std::sqrt(std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0) / sizes.size());
}

}  // namespace sluice::monitor
