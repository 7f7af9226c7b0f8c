// The key store against a plain map, with any number of threads and any amount of spilling.
#include "exec/native/keys/key_store.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace sluice {
namespace {

constexpr size_t kBatch = 500;

class RandomKeys : public testing::TestWithParam<int> {
 protected:
  std::vector<std::string> draw_keys(size_t count) {
    std::vector<std::string> keys(count);
    for (std::string& key : keys) {
      const size_t number = random_() % 8 == 0 ? 7 : random_() % distinct_;
      key = number == 1
                ? ""
                : std::to_string(number) + std::string(number % 101 == 0 ? 240 + number % 30 : number % 40, 'x');
    }
    return keys;
  }

  void fill(KeyStore& store, const std::vector<std::string>& keys) const {
    const std::vector<std::string_view> views(keys.begin(), keys.end());
    const std::vector<uint8_t> all(kBatch, kTrue);
    for_each_index(resources_, keys.size() / kBatch, [&](unsigned worker, size_t batch) {
      store.add(worker, &views[batch * kBatch], all.data(), kBatch, batch * kBatch);
    });
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  size_t distinct_ = size_t{3} << (random_() % 20);
  size_t rows_ = kBatch * (1 + random_() % (GetParam() % 5 == 0 ? 300 : 30));
  Resources resources_{.threads = static_cast<unsigned>(1 + random_() % 3),
                       .memory_limit = uint64_t{1} << (16 + random_() % 14),
                       .batch_rows = 16};
  JobSetting setting_{resources_, resources_.threads, KeptRows::kAll, resources_.memory_limit / resources_.threads};
};

TEST_P(RandomKeys, Repeats) {
  const std::vector<std::string> keys = draw_keys(rows_);
  const auto keep = static_cast<Keep>(GetParam() % 3);
  std::map<std::string_view, std::vector<RowId>> groups;
  for (size_t row = 0; row < keys.size(); ++row) groups[keys[row]].push_back(row);
  std::vector<RowId> losers;
  uint64_t values = 0;
  for (const auto& [key, rows] : groups) {
    if (rows.size() == 1) continue;
    ++values;
    losers.insert(losers.end(), rows.begin() + (keep == Keep::First ? 1 : 0),
                  rows.end() - (keep == Keep::Last ? 1 : 0));
  }
  std::ranges::sort(losers);

  KeyStore store(setting_, KeyStore::Repeats::Fail, keep);
  fill(store, keys);
  Metric found{.failed_rows = KeptRows()};
  store.find_repeats(found);
  EXPECT_EQ(found.clashes().duplicate_count, keys.size() - groups.size());
  EXPECT_EQ(found.clashes().duplicated_values, values);
  EXPECT_EQ(found.failed, losers.size());
  EXPECT_EQ(found.failed_rows.first(), losers);
}

TEST_P(RandomKeys, Lookups) {
  const std::vector<std::string> children = draw_keys(rows_);
  const std::vector<std::string> parents = draw_keys(kBatch * 9);
  const bool must_exist = GetParam() % 2 == 0;
  const std::set<std::string_view> known(parents.begin(), parents.end());
  std::vector<RowId> failing;
  for (size_t row = 0; row < children.size(); ++row) {
    if (known.contains(children[row]) != must_exist) failing.push_back(row);
  }

  KeyStore ours(setting_, KeyStore::Repeats::Retain);
  KeyStore theirs(setting_, KeyStore::Repeats::Merge);
  fill(ours, children);
  fill(theirs, parents);
  Metric found{.failed_rows = KeptRows()};
  ours.look_up_in(theirs, must_exist, found);
  EXPECT_EQ(found.failed, failing.size());
  EXPECT_EQ(found.failed_rows.first(), failing);
}

INSTANTIATE_TEST_SUITE_P(KeyStore, RandomKeys, testing::Range(0, 30));

}  // namespace
}  // namespace sluice
