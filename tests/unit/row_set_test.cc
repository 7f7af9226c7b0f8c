// RowSet and KeptRows against std::set, on sparse, dense and scattered rows.
#include "table/row_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "sluice/error.h"
#include "table/failed_rows.h"
#include "table/kept_rows.h"

namespace sluice {
namespace {

constexpr uint8_t kMark = 2;

/// Consecutive rows, of which a share are marked.
struct Stretch {
  RowId from;
  std::vector<uint8_t> marks;
};

/// They cross the boundaries at 2^16 and 2^32 rows, at odd places, and one is in the last part that there can be.
std::vector<Stretch> stretches(double share) {
  std::mt19937_64 random(7);
  std::bernoulli_distribution is_marked(share);
  std::vector<Stretch> all;
  for (const RowId from : {row_id(kMostParts - 1, 3), row_id(0, 0), row_id(0, 60'001), row_id(5, (1ULL << 32) - 777)}) {
    Stretch& stretch = all.emplace_back(Stretch{from, std::vector<uint8_t>(9'000 + random() % 64)});
    for (uint8_t& mark : stretch.marks)
      mark = is_marked(random) ? kMark : std::array<uint8_t, 4>{0, 1, 3, 127}[random() % 4];
  }
  return all;
}

std::vector<RowId> marked(const std::vector<Stretch>& all) {
  std::set<RowId> rows;
  for (const Stretch& stretch : all) {
    for (size_t i = 0; i < stretch.marks.size(); ++i) {
      if (stretch.marks[i] == kMark) rows.insert(stretch.from + i);
    }
  }
  return {rows.begin(), rows.end()};
}

template <typename Rows>
void add_all(Rows& rows, const std::vector<Stretch>& all) {
  for (const Stretch& stretch : all) rows.add_marked(stretch.from, stretch.marks.size(), stretch.marks.data(), kMark);
}

/// Asks in pieces that start and end anywhere.
void expect_same_marks(const RowSet& rows, const Stretch& stretch) {
  constexpr size_t kPiece = 331;
  for (size_t start = 0; start + kPiece <= stretch.marks.size(); start += kPiece) {
    std::vector<uint8_t> expected;
    for (size_t i = start; i < start + kPiece; ++i) expected.push_back(stretch.marks[i] == kMark ? 1 : 0);
    std::vector<uint8_t> found(kPiece, 9);
    EXPECT_EQ(rows.mark(stretch.from + start, kPiece, found.data()), std::ranges::count(expected, 1) > 0);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(rows.contains(stretch.from + start), expected[0] == 1);
  }
}

class RowSetTest : public testing::TestWithParam<double> {
 protected:
  std::vector<Stretch> stretches_ = stretches(GetParam());
  std::vector<RowId> expected_ = marked(stretches_);
};

TEST_P(RowSetTest, HoldsTheMarkedRows) {
  RowSet rows;
  add_all(rows, stretches_);
  EXPECT_EQ(rows.first(), expected_);
  EXPECT_EQ(rows.size(), expected_.size());
  std::set<size_t> parts;
  for (const RowId row : expected_) parts.insert(part_of(row));
  EXPECT_EQ(rows.parts(), std::vector<size_t>(parts.begin(), parts.end()));
  for (const Stretch& stretch : stretches_) expect_same_marks(rows, stretch);
}

TEST_P(RowSetTest, KeepsTheFirstRowsInWhateverOrderTheyCome) {
  std::vector<RowId> shuffled = expected_;
  std::ranges::shuffle(shuffled, std::mt19937_64(11));
  for (const size_t limit : {size_t{0}, size_t{1}, size_t{10}, KeptRows::kAll}) {
    const std::vector<RowId> first(expected_.begin(), expected_.begin() + std::min(limit, expected_.size()));
    KeptRows even(limit);
    KeptRows odd(limit);
    for (size_t i = 0; i < shuffled.size(); ++i) (i % 2 == 0 ? even : odd).add(shuffled[i]);
    even.merge(odd);
    EXPECT_EQ(even.first(), first) << limit;
    KeptRows from_marks(limit);
    add_all(from_marks, stretches_);
    EXPECT_EQ(from_marks.first(), first) << limit;
  }
}

INSTANTIATE_TEST_SUITE_P(Shares, RowSetTest, testing::Values(0.0, 0.001, 0.06, 0.5, 0.9995, 1.0));

TEST(RowSet, ACopyIsItsOwn) {
  RowSet rows;
  rows.add(4);
  RowSet copy = rows;
  copy.add(5);
  EXPECT_EQ(rows.first(), std::vector<RowId>({4}));
  EXPECT_EQ(copy.first(), std::vector<RowId>({4, 5}));
}

TEST(FailedRows, NeverTakesExamplesForAllRows) {
  KeptRows examples(1);
  examples.add(4);
  examples.add(5);
  EXPECT_THROW(FailedRows().add("not_null", examples), Error);
}

}  // namespace
}  // namespace sluice
