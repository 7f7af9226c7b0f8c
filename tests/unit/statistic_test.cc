// Every statistic of the catalogue: a group's figure does not depend on how its values were batched, shared or merged.
#include "measure/statistic.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "measure/statistic_state.h"

namespace sluice {
namespace {

constexpr size_t kRows = 600;
constexpr size_t kGroups = 5;
constexpr std::array<GroupId, kGroups> kReversed = {4, 3, 2, 1, 0};

std::string spelled(const Figure& figure) {
  std::string text = to_text(figure.value());
  for (const auto& [value, count] : figure.frequencies()) text += " " + value + "=" + std::to_string(count);
  return text;
}

std::unique_ptr<StatisticState> new_state(const Statistic& statistic, size_t groups) {
  std::unique_ptr<StatisticState> state = statistic.new_state({});
  state->grow_to(groups);
  return state;
}

struct RandomRows {
  explicit RandomRows(unsigned seed) {
    std::mt19937 random(seed);
    for (size_t row = 0; row < kRows; ++row) {
      integers.push_back(static_cast<int64_t>(random() % 41) - 20);
      floats.push_back(static_cast<double>(integers.back()) / 7);
      take.push_back(static_cast<uint8_t>(random() % 3));
      // The last group stays empty.
      groups.push_back(static_cast<GroupId>(random() % (kGroups - 1)));
    }
  }

  std::vector<int64_t> integers;
  std::vector<double> floats;
  std::vector<uint8_t> take;
  std::vector<GroupId> groups;
};

/// Of one group, from one whole batch.
Figure alone(const Statistic& statistic, const Vector& values, const RandomRows& rows, GroupId group) {
  std::vector<uint8_t> take(kRows);
  for (size_t row = 0; row < kRows; ++row) take[row] = rows.groups[row] == group ? rows.take[row] : 0;
  const auto state = new_state(statistic, 1);
  state->update({&values, take.data(), kRows}, GroupId{0});
  return state->finish(0);
}

/// Of all groups, from two states that take the rows in turn, and number their groups differently.
std::unique_ptr<StatisticState> merged(const Statistic& statistic, const Vector& values, const RandomRows& rows) {
  std::array<std::vector<uint8_t>, 2> takes = {rows.take, rows.take};
  std::vector<GroupId> renumbered;
  for (size_t row = 0; row < kRows; ++row) {
    takes[row % 2][row] = 0;
    renumbered.push_back(kReversed[rows.groups[row]]);
  }
  auto first = new_state(statistic, kGroups);
  const auto second = new_state(statistic, kGroups);
  first->update({&values, takes[0].data(), kRows}, rows.groups);
  second->update({&values, takes[1].data(), kRows}, renumbered);
  first->merge(*second, std::array<GroupId, kGroups>{0, 1, 2}, kReversed);
  return first;
}

TEST(Statistic, GroupsMergeToWhatEachGivesAlone) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const RandomRows rows(seed);
    const std::vector<Vector> columns = {{{Kind::Integer}, Layout::Integers, rows.integers.data()},
                                         {{Kind::Decimal, 2}, Layout::Integers, rows.integers.data()},
                                         {{Kind::Float}, Layout::Floats, rows.floats.data()}};
    for (const Statistic* statistic : all_statistics()) {
      for (const Vector& values : columns) {
        const auto all = merged(*statistic, values, rows);
        for (GroupId group = 0; group < kGroups; ++group) {
          EXPECT_EQ(spelled(all->finish(group)), spelled(alone(*statistic, values, rows, group)))
              << statistic->name << " of " << to_string(values.type.kind) << " in group " << group;
        }
      }
    }
  }
}

TEST(Statistic, GivesTheKnownFigures) {
  const std::vector<int64_t> numbers = {2, 100, 2, 5, 8, 8};
  const std::vector<uint8_t> take = {1, 0, 1, 1, 1, 1};
  const Vector values{{Kind::Integer}, Layout::Integers, numbers.data()};
  const auto figure = [&](const Statistic& statistic) {
    const auto state = new_state(statistic, 1);
    state->update({&values, take.data(), take.size()}, GroupId{0});
    return state->finish(0);
  };
  EXPECT_EQ(spelled(figure(min_statistic())), "2");
  EXPECT_EQ(spelled(figure(max_statistic())), "8");
  EXPECT_EQ(spelled(figure(sum_statistic())), "25");
  EXPECT_EQ(spelled(figure(mean_statistic())), "5");
  EXPECT_EQ(figure(stddev_statistic()).value().real, 3);
  EXPECT_EQ(spelled(figure(count_statistic())), "5");
  EXPECT_EQ(spelled(figure(commonest_statistic())), " 2=2 8=2 5=1");
}

}  // namespace
}  // namespace sluice
