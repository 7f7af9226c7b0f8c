// Moving a Parquet page's values apart, to leave room for its nulls.
#include "formats/parquet/spread.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace sluice {
namespace {

constexpr int kStale = -1;

void expect_spread(const std::vector<uint8_t>& states) {
  std::vector<int> items;
  for (size_t row = 0; row < states.size(); ++row) {
    if (states[row] == kPresent) items.push_back(static_cast<int>(row) + 1);
  }
  const size_t present = items.size();
  items.resize(states.size(), kStale);
  spread(items.data(), states.data(), states.size(), present);
  for (size_t row = 0; row < states.size(); ++row) {
    // A missing row's dictionary index is looked up too, so it must not be left as it was.
    ASSERT_NE(items[row], kStale) << "row " << row;
    if (states[row] != kPresent) continue;
    ASSERT_EQ(items[row], static_cast<int>(row) + 1);
  }
}

TEST(Spread, PutsEachItemAtItsRowHoweverManyAreMissing) {
  std::mt19937 random(3);
  for (const double missing_share : {0.0, 0.01, 0.05, 0.1, 0.5, 0.95, 1.0}) {
    SCOPED_TRACE(missing_share);
    std::bernoulli_distribution is_missing(missing_share);
    for (size_t rows = 1; rows < 200; ++rows) {
      std::vector<uint8_t> states(rows);
      for (uint8_t& state : states) state = is_missing(random) ? kMissing : kPresent;
      expect_spread(states);
    }
  }
}

}  // namespace
}  // namespace sluice
