#include "judge/finding.h"

#include <gtest/gtest.h>

#include "suite/suite.h"

namespace sluice {
namespace {

Check check_on_qty() {
  Check check{.spec = CheckSpec("between")};
  check.claim.message = "qty is not at least 1";
  return check;
}

Evidence two_unreadable_of(uint64_t asserted) {
  return {.unreadable = Evidence::Unreadable{.cause = "qty is not a number", .rows = 2, .asserted = asserted}};
}

TEST(Finding, IsWordedFromItsCountsAlone) {
  const RowsFailed rows{.failed = 3, .asserted = 9};
  EXPECT_EQ(message_of(rows, check_on_qty()), "qty is not at least 1 in 3 of 9 asserted records");
  EXPECT_EQ(statement_of(rows, check_on_qty(), {}), "qty is not at least 1");
}

TEST(Finding, NamesTheCauseWhenNoFailingRowCanBeRead) {
  const RowsFailed rows{.failed = 2, .asserted = 9, .unreadable = 2};
  EXPECT_EQ(message_of(rows, check_on_qty(), two_unreadable_of(9)), "qty is not a number in 2 of 9 asserted records");
  EXPECT_EQ(statement_of(rows, check_on_qty(), two_unreadable_of(9)), "qty is not a number");
}

TEST(Finding, AddsTheCauseWhenSomeCan) {
  const RowsFailed rows{.failed = 3, .asserted = 9, .unreadable = 2};
  EXPECT_EQ(message_of(rows, check_on_qty(), two_unreadable_of(9)),
            "qty is not at least 1 in 3 of 9 asserted records. 2 of them cannot be read: qty is not a number");
}

TEST(Finding, NamesTheOtherTableWhoseValueCannotBeRead) {
  const FigureUnreadable figure{.table = "lines", .unreadable = 1, .asserted = 4};
  EXPECT_EQ(message_of(figure, check_on_qty()), "a value of lines cannot be read in 1 of 4 asserted records");
}

}  // namespace
}  // namespace sluice
