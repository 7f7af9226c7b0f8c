// Turns histograms with any keys into a few dozen shares each, which can be followed like figures.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "monitor/distribution.h"

namespace sluice::monitor {

/// A share for each of a ShareTable's values, and then one for all the rest unless it is cumulative.
using Mix = std::vector<double>;

struct ShareTable {
  /// If so, the first value is the missing one, and each other has the share of the numbers that are up to it.
  bool is_cumulative = false;
  std::vector<std::string> values;
  /// For each past batch, and then for the one being judged. So are `rows`.
  std::vector<Mix> mixes;
  std::vector<double> rows;

  /// The share of the rows that would have to change for one to become the other.
  double distance(const Mix& one, const Mix& other) const;
  /// The distance from `usual` that a sample of so many rows keeps within, but for so many standard deviations.
  double chance(const Mix& usual, double sample_rows, double deviations) const;
};

ShareTable share_table(std::span<const Histogram> past, const Histogram& now);

}  // namespace sluice::monitor
