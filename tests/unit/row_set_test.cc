// RowSet, RowCollector and KeptRows against a sorted list, on sparse, dense and scattered rows.
#include "table/row_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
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
/// One covers a whole block, and in the end there are more pages than may wait.
std::vector<Stretch> stretches(double share) {
  std::mt19937_64 random(7);
  std::bernoulli_distribution is_marked(share);
  std::vector<Stretch> all;
  std::vector<RowId> starts = {row_id(kMostParts - 1, 3), row_id(0, 0), row_id(0, 60'001),
                               row_id(5, (1ULL << 32) - 777)};
  for (RowId from = row_id(7, 5); from < row_id(7, 140'000); from += 9'000) starts.push_back(from);
  for (size_t part = 10; part < 50; ++part) starts.push_back(row_id(part, 4'000));
  for (const RowId from : starts) {
    Stretch& stretch = all.emplace_back(Stretch{from, std::vector<uint8_t>(9'000)});
    for (uint8_t& mark : stretch.marks)
      mark = is_marked(random) ? kMark : std::array<uint8_t, 4>{0, 1, 3, 127}[random() % 4];
  }
  return all;
}

std::vector<RowId> marked(const std::vector<Stretch>& all) {
  std::vector<RowId> rows;
  for (const Stretch& stretch : all) {
    for (size_t i = 0; i < stretch.marks.size(); ++i) {
      if (stretch.marks[i] == kMark) rows.push_back(stretch.from + i);
    }
  }
  std::ranges::sort(rows);
  return rows;
}

KeptRows kept_of(const std::vector<Stretch>& all, size_t limit) {
  RowCollector collected(limit);
  for (const Stretch& each : all) collected.add_marked(each.from, each.marks.size(), each.marks.data(), kMark);
  KeptRows kept(limit);
  kept.add(collected);
  return kept;
}

KeptRows kept_of(const std::vector<RowId>& rows, size_t limit) {
  RowCollector even(limit);
  RowCollector odd(limit);
  for (size_t i = 0; i < rows.size(); ++i) (i % 2 == 0 ? even : odd).add(rows[i]);
  KeptRows kept(limit);
  kept.add(even);
  kept.add(odd);
  return kept;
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
  const KeptRows kept = kept_of(stretches_, KeptRows::kAll);
  const RowSet& rows = *kept.all();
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
    EXPECT_EQ(kept_of(shuffled, limit).first(), first) << limit;
    EXPECT_EQ(kept_of(stretches_, limit).first(), first) << limit;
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

TEST(RowSet, TakesABlockOnEachSideOfWhereItsFormChanges) {
  for (const size_t count : {1, 4'096, 4'097, 65'535, 65'536}) {
    std::vector<RowId> rows(count);
    std::iota(rows.begin(), rows.end(), row_id(3, RowSet::kBlockRows));
    RowCollector collected(KeptRows::kAll);
    for (const RowId row : rows) collected.add(row);
    RowSet set;
    collected.add_to(set);
    EXPECT_EQ(set.first(), rows) << count;
  }
}

TEST(FailedRows, NamesTheSameChecksInOrderAsOnAsking) {
  FailedRows failed;
  failed.add("a", kept_of(std::vector<RowId>{1, 2, row_id(1, 0)}, KeptRows::kAll));
  failed.add("none", KeptRows());
  failed.add("b", kept_of(std::vector<RowId>{2, 3}, KeptRows::kAll));
  std::vector<std::pair<RowId, std::string>> found;
  failed.each_row([&](RowId row, const std::string& checks) {
    EXPECT_EQ(checks, failed.checks_of(row));
    found.emplace_back(row, checks);
  });
  const decltype(found) expected = {{1, "a"}, {2, "a; b"}, {3, "b"}, {row_id(1, 0), "a"}};
  EXPECT_EQ(found, expected);
}

TEST(FailedRows, NeverTakesExamplesForAllRows) {
  EXPECT_THROW(FailedRows().add("not_null", kept_of(std::vector<RowId>{4, 5}, 1)), Error);
  EXPECT_THROW(KeptRows().add(RowCollector(1)), Error);
}

}  // namespace
}  // namespace sluice
