#include "judge/judge.h"

#include <gtest/gtest.h>

namespace sluice {

TEST(Judge, RefusesCountsThatCannotBe) {
  EXPECT_FALSE(contradiction_in({.asserted = 7, .failed = 7, .missing = 3}, 10));
  EXPECT_TRUE(contradiction_in({.asserted = 7, .failed = 10}, 10));
  EXPECT_TRUE(contradiction_in({.asserted = 11}, 10));
  EXPECT_TRUE(contradiction_in({.asserted = 7, .missing = 4}, 10));
  EXPECT_TRUE(contradiction_in({.asserted = 7, .missing = UINT64_MAX}, 10));
  EXPECT_TRUE(contradiction_in({.asserted = 7, .failed = 1, .unreadable = 2}, 10));
}

}  // namespace sluice
