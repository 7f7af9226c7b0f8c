// Every statistic of the catalogue: a group's figure does not depend on how its values were batched, shared or merged.
#include "measure/statistic.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>

#include "measure/exact_sum.h"
#include "measure/statistic_state.h"
#include "measure/statistics/interpolate.h"
#include "measure/statistics/order_keys.h"
#include "sluice/error.h"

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
  first->merge(*second, std::array<GroupId, kGroups>{0, 1, 2, 3, 4}, kReversed);
  return first;
}

TEST(Statistic, GroupsMergeToWhatEachGivesAlone) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const RandomRows rows(seed);
    const std::vector<Vector> columns = {{{Kind::Integer}, Layout::Integers, rows.integers.data()},
                                         {{Kind::Decimal, 2}, Layout::Integers, rows.integers.data()},
                                         {{Kind::Float}, Layout::Floats, rows.floats.data()}};
    for (const Statistic* statistic : all_statistics()) {
      if (statistic->keeps_values) continue;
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

using Random64 = std::mt19937_64;

/// Tells apart any two values that are not the same bit for bit.
std::string exactly(const Value& value) { return std::string(to_string(value.kind)) + " " + to_text(value); }

int64_t within(Random64& random, int64_t least, int64_t most) {
  return std::uniform_int_distribution<int64_t>(least, most)(random);
}

Value any_float(Random64& random, int least_exponent, int most_exponent) {
  const double digits = std::uniform_real_distribution<double>(-1, 1)(random);
  return Value::floating(std::ldexp(digits, static_cast<int>(within(random, least_exponent, most_exponent))));
}

Value any_decimal(Random64& random, int most_digits, int least_scale, int most_scale) {
  const Int128 bits = (Int128{random() >> 1} << 64) | random();
  const Int128 digits = bits % power_of_ten(static_cast<int>(within(random, 1, most_digits)));
  const auto scale = static_cast<int>(within(random, least_scale, most_scale));
  return Value::of(scale == 0 ? Kind::Integer : Kind::Decimal, random() % 2 == 0 ? digits : -digits, scale);
}

/// Each draws the numbers of a column. `batch` counts from 0.
const std::vector<std::function<Value(Random64&, int batch)>>& kinds_of_column() {
  static const std::vector<std::function<Value(Random64&, int)>> kinds = {
      [](Random64& random, int) { return Value::integer(within(random, 0, 3)); },
      [](Random64& random, int) { return Value::integer(static_cast<int64_t>(random())); },
      [](Random64& random, int batch) { return any_decimal(random, 6, batch % 4, batch % 4); },
      [](Random64& random, int batch) { return any_decimal(random, 16, batch % 6, batch % 6); },
      [](Random64& random, int) { return any_decimal(random, 8, 0, 5); },
      [](Random64& random, int) { return any_decimal(random, 17, 10, 22); },
      [](Random64& random, int) { return any_decimal(random, 38, 0, 1); },
      [](Random64& random, int) { return any_decimal(random, 38, -3, 45); },
      [](Random64& random, int) { return Value::floating(static_cast<double>(within(random, -2, 2)) / 10); },
      [](Random64& random, int) { return any_float(random, 0, 10); },
      [](Random64& random, int) { return any_float(random, -30, 30); },
      [](Random64& random, int) { return any_float(random, -1080, -1010); },
      [](Random64& random, int) { return any_float(random, 1020, 1024); },
      [](Random64& random, int) { return random() % 50 == 0 ? Value::floating(HUGE_VAL) : any_float(random, 0, 0); },
      [](Random64& random, int batch) { return batch < 5 ? any_decimal(random, 3, 1, 1) : any_float(random, 0, 6); },
  };
  return kinds;
}

/// Some rows, in the tightest layout that they fit or else as Values.
struct RandomBatch {
  RandomBatch(Random64& random, const std::function<Value()>& draw, size_t size, size_t group_count) {
    for (size_t row = 0; row < size; ++row) {
      values.push_back(draw());
      integers.push_back(static_cast<int64_t>(values.back().exact));
      floats.push_back(values.back().real);
      take.push_back(random() % 8 == 0 ? 2 : 1);
      // One group has half of the rows.
      const auto group = static_cast<GroupId>(random() % 2 == 0 ? group_count / 2 : random() % group_count);
      groups.push_back(take.back() == 1 ? group : UINT32_MAX);
    }
    const Value first = values[0];
    const bool is_uniform = std::ranges::all_of(values, [&](const Value& value) {
      const bool fits = value.kind == Kind::Float || value.exact == static_cast<int64_t>(value.exact);
      return fits && value.kind == first.kind && value.scale == first.scale;
    });
    if (!is_uniform || random() % 3 == 0) {
      vector = {{Kind::Any}, Layout::Values, values.data()};
    } else if (first.kind == Kind::Float) {
      vector = {{Kind::Float}, Layout::Floats, floats.data()};
    } else {
      vector = {{first.kind, first.scale}, Layout::Integers, integers.data()};
    }
  }

  [[nodiscard]] TakenValues taken() const { return {&vector, take.data(), take.size()}; }

  void add_to(std::vector<std::vector<Value>>& by_group) const {
    for (size_t row = 0; row < take.size(); ++row) {
      if (take[row] == 1) by_group[groups[row]].push_back(values[row]);
    }
  }

  std::vector<Value> values;
  std::vector<int64_t> integers;
  std::vector<double> floats;
  std::vector<uint8_t> take;
  std::vector<GroupId> groups;
  Vector vector;
};

constexpr int kBatches = 8;

Value plainly(const Statistic& statistic, const std::vector<Value>& values) {
  ExactSum sum(ExactSum::Squares::Summed);
  for (const Value& value : values) sum.add(value);
  if (statistic.name == "sum") return sum.sum();
  if (statistic.name == "mean") return sum.mean();
  if (statistic.name == "stddev") return sum.standard_deviation();
  if (values.empty()) return {};
  const auto [least, greatest] = std::ranges::minmax(values, comes_before);
  const Value extreme = statistic.name == "min" ? least : greatest;
  return is_exact(extreme.kind) ? normalise(extreme) : Value::floating(extreme.real + 0.0);
}

TEST(Statistic, CompactGroupsGiveWhatAnExactSumOrASortDoes) {
  constexpr size_t kManyGroups = 60;
  std::vector<GroupId> all(kManyGroups);
  for (GroupId group = 0; group < kManyGroups; ++group) all[group] = group;
  Random64 random(1);
  for (const auto& draw : kinds_of_column()) {
    for (const auto* statistic :
         {&sum_statistic(), &mean_statistic(), &stddev_statistic(), &min_statistic(), &max_statistic()}) {
      const std::array states = {new_state(*statistic, kManyGroups), new_state(*statistic, kManyGroups)};
      std::vector<std::vector<Value>> by_group(kManyGroups);
      for (int i = 0; i < kBatches; ++i) {
        const RandomBatch batch(random, [&] { return draw(random, i); }, 70, kManyGroups);
        states[i % 2]->update(batch.taken(), batch.groups);
        batch.add_to(by_group);
      }
      states[0]->merge(*states[1], all, all);
      for (const GroupId group : all) {
        ASSERT_EQ(exactly(states[0]->finish(group).value()), exactly(plainly(*statistic, by_group[group])))
            << statistic->name << " of column " << &draw - kinds_of_column().data();
      }
    }
  }
}

TEST(Statistic, KeepsTheTextOfEachGroupsExtreme) {
  const auto state = new_state(max_statistic(), 2);
  for (std::string text : {"ab", "ca", "bz"}) {
    const std::array<std::string_view, 2> texts = {std::string_view(text).substr(0, 1),
                                                   std::string_view(text).substr(1)};
    const Vector values{{Kind::Cell}, Layout::Texts, texts.data()};
    state->update({&values, std::array<uint8_t, 2>{1, 1}.data(), 2}, std::array<GroupId, 2>{0, 1});
    text.assign("??");
  }
  EXPECT_EQ(exactly(state->finish(0).value()), "text c");
  EXPECT_EQ(exactly(state->finish(1).value()), "text z");
}

Value quantile_by_sorting(std::vector<Value> values, uint32_t quantile) {
  if (values.empty()) return {};
  std::ranges::sort(values, [](const Value& a, const Value& b) { return compare_numbers(a, b) < 0; });
  const QuantileRanks ranks = ranks_of_quantile(values.size(), quantile);
  return interpolate(ranks, values[ranks.lower], values[ranks.upper]);
}

/// One group is shared between two states, as threads would share it.
void expect_quantiles_as_sorted(Random64& random, const std::function<Value(Random64&, int)>& draw, size_t groups,
                                uint64_t memory) {
  const StateSetting setting{static_cast<uint32_t>(within(random, 10, 999) * 1000), memory};
  const std::array states = {quantile_statistic().new_state(setting), quantile_statistic().new_state(setting)};
  std::vector<std::vector<Value>> by_group(groups);
  for (int i = 0; i < kBatches; ++i) {
    // Groups appear as the rows go by.
    const size_t so_far = std::max<size_t>(groups * i / (kBatches - 1), 1);
    const RandomBatch batch(random, [&] { return draw(random, i); }, 1500, so_far);
    StatisticState& state = *states[groups == 1 ? i % 2 : 0];
    state.grow_to(so_far);
    state.update(batch.taken(), batch.groups);
    batch.add_to(by_group);
  }
  if (groups == 1) states[0]->merge(*states[1], std::array{GroupId{0}}, std::array{GroupId{0}});
  for (GroupId group = 0; group < groups; ++group) {
    ASSERT_EQ(exactly(states[0]->finish(group).value()),
              exactly(quantile_by_sorting(by_group[group], setting.quantile)))
        << "group " << group << " of " << groups << " in " << memory << " bytes";
  }
}

TEST(Quantile, IsWhatSortingGivesInAnyMemory) {
  Random64 random(2);
  for (const auto& draw : kinds_of_column()) {
    SCOPED_TRACE(&draw - kinds_of_column().data());
    for (const size_t groups : {1, 3, 200}) {
      for (const uint64_t memory : {uint64_t{0}, uint64_t{40'000}, UINT64_MAX})
        expect_quantiles_as_sorted(random, draw, groups, memory);
    }
  }
}

Figure median_of(const std::vector<Value>& values) {
  const auto state = quantile_statistic().new_state({.quantile = kWholeQuantile / 2});
  state->grow_to(2);
  const Vector vector{{Kind::Any}, Layout::Values, values.data()};
  state->update({&vector, std::vector<uint8_t>(values.size(), 1).data(), values.size()}, GroupId{1});
  return state->finish(1);
}

TEST(Quantile, InterpolatesEachKind) {
  const auto median = [](const Value& a, const Value& b) { return exactly(median_of({a, b}).value()); };
  const Int128 most = power_of_ten(kMaxDigits) - 1;
  EXPECT_EQ(median(Value::integer(2), Value::integer(1)), "decimal 1.5");
  EXPECT_EQ(median(Value::decimal(1500, 3), Value::decimal(25, 1)), "integer 2");
  EXPECT_EQ(median(Value::integer(most), Value::integer(most - 2)), exactly(Value::integer(most - 1)));
  EXPECT_EQ(median(Value::integer(most), Value::integer(most - 1)), "float 1e+38");
  EXPECT_EQ(median(Value::floating(0.1), Value::floating(0.2)), "float 0.15");
  EXPECT_EQ(median(Value::floating(0.1F, true), Value::floating(0.2F, true)), "float 0.15");
  EXPECT_EQ(median(Value::floating(1.5e308), Value::floating(1.7e308)), "float 1.6e+308");
  EXPECT_EQ(median(Value::floating(1e-300), Value::floating(1e300)), "float 5e+299");
  EXPECT_EQ(median(Value::integer(1), Value::floating(-HUGE_VAL)), "float -inf");
  EXPECT_TRUE(median_of({Value::floating(HUGE_VAL), Value::floating(-HUGE_VAL)}).value().missing());
  EXPECT_EQ(median(Value::duration(4), Value::duration(10)), exactly(Value::duration(7)));
  const Int128 far = Int128{kNanosPerDay} * 2'000'000;
  EXPECT_EQ(median(Value::of(Kind::Timestamp, far), Value::of(Kind::Timestamp, 0)),
            exactly(Value::of(Kind::Timestamp, far / 2)));
  EXPECT_THROW(median(Value::duration(4), Value::months(1)), Error);
}

}  // namespace
}  // namespace sluice
