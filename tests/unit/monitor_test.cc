// How monitors judge a figure or a distribution by its past.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "monitor/distribution.h"
#include "monitor/figure.h"

namespace sluice::monitor {
namespace {

using Readings = std::vector<Reading>;
using Histograms = std::vector<Histogram>;
using RowsByValue = std::map<std::string, uint64_t>;

constexpr int64_t kAnHour = 3600;
constexpr int64_t kADay = 24 * kAnHour;
/// 1 January 2024, so that day 5 is a Saturday.
constexpr int64_t kFirstMonday = 19723 * kADay;

bool is_weekend_day(size_t day) { return day % 7 >= 5; }

struct DailyShape {
  size_t days = 0;
  double size = 20000;
  double weekend = 0.4;
  double noise = 0.02;
  double growth = 0;
  unsigned seed = 1;
};

Readings daily_counts(const DailyShape& shape) {
  std::mt19937 random(shape.seed);
  std::normal_distribution<double> normal;
  Readings readings;
  for (size_t day = 0; day < shape.days; ++day) {
    const double usual = shape.size * (is_weekend_day(day) ? shape.weekend : 1) * std::pow(1 + shape.growth, day);
    const double count = std::round(usual * (1 + shape.noise * normal(random)));
    readings.push_back({{kFirstMonday + day * kADay}, count, static_cast<uint64_t>(count)});
  }
  return readings;
}

Readings daily_figures(size_t days, uint64_t rows, const std::function<double(size_t)>& figure) {
  Readings readings;
  for (size_t day = 0; day < days; ++day) readings.push_back({{kFirstMonday + day * kADay}, figure(day), rows});
  return readings;
}

void multiply_days(Readings& readings, size_t first, size_t end, double factor) {
  for (size_t day = first; day < end; ++day) readings[day].value *= factor;
}

Expectation expectation_at(const Readings& readings, size_t batch, FigureKind kind = FigureKind::Count,
                           Sensitivity sensitivity = Sensitivity::Medium) {
  return expect_figure(kind, std::span(readings).first(batch), readings[batch], sensitivity);
}

/// A letter for each batch from `first` on: Learning, Outlier, Slide, or a dot for a usual one.
std::string letters_from(const Readings& readings, size_t first, FigureKind kind = FigureKind::Count) {
  std::string letters;
  for (size_t i = first; i < readings.size(); ++i) {
    letters += "L.OS"[static_cast<int>(expectation_at(readings, i, kind).finding)];
  }
  return letters;
}

char letter_for_last(Readings readings, double value, FigureKind kind = FigureKind::Count) {
  readings.back().value = value;
  return letters_from(readings, readings.size() - 1, kind).front();
}

size_t alarms_among(const std::string& letters) {
  return std::ranges::count(letters, 'O') + std::ranges::count(letters, 'S');
}

std::string quiet_for(size_t batches) { return std::string(batches, '.'); }

TEST(MonitorFigure, LearnsForTwoWeeksAndThenKnowsTheWeekend) {
  const Readings readings = daily_counts({.days = 42, .weekend = 0.3});
  EXPECT_EQ(letters_from(readings, 0), std::string(14, 'L') + quiet_for(28));
  EXPECT_EQ(expectation_at(readings, 3).needed, 14);
}

TEST(MonitorFigure, AStrayEarlyBatchDoesNotCutTheLearningShort) {
  Readings readings = daily_counts({.days = 70});
  readings.erase(readings.begin() + 1, readings.begin() + 43);
  EXPECT_EQ(letters_from(readings, 0), std::string(12, 'L') + quiet_for(16));
}

TEST(MonitorFigure, NeedsEightBatchesWhereTheCalendarTellsNothing) {
  for (const int64_t gap : {int64_t{0}, int64_t{2}, 7 * kADay, 30 * kADay}) {
    SCOPED_TRACE(gap);
    Readings readings = daily_counts({.days = 12, .weekend = 1});
    for (size_t i = 0; i < readings.size(); ++i) {
      readings[i].occasion.time = gap == 0 ? std::nullopt : std::optional<int64_t>(i * gap);
    }
    readings.back().value /= 2;
    EXPECT_EQ(letters_from(readings, 0), "LLLLLLLL...O");
    EXPECT_EQ(expectation_at(readings, 11).peers, "recent batches");
  }
}

TEST(MonitorFigure, SaysWhatThePeersHaveHadWithoutTheirOutliers) {
  Readings readings = daily_counts({.days = 48});
  readings[33].value = 100;
  readings[47].value *= 2;
  const Expectation saturday = expectation_at(readings, 47);
  EXPECT_EQ(saturday.finding, Expectation::Finding::Outlier);
  EXPECT_EQ(saturday.peers, "Saturdays");
  EXPECT_NEAR(saturday.least_of_peers, 7800, 300);
  EXPECT_NEAR(saturday.most_of_peers, 8200, 300);
  EXPECT_GT(saturday.distance, 5);
}

TEST(MonitorFigure, CatchesGrossFaultsInTheFourthWeek) {
  EXPECT_EQ(letter_for_last(daily_counts({.days = 27}), 16000), 'O');
  EXPECT_EQ(letter_for_last(daily_counts({.days = 23, .size = 100, .noise = 0.1}), 2), 'O');
  EXPECT_EQ(
      letter_for_last(daily_counts({.days = 23, .size = 30, .weekend = 1, .noise = 0.2}), 3000, FigureKind::Level),
      'O');
}

TEST(MonitorFigure, AnOutlierWhileLearningDoesNotSpoilItsWeekday) {
  Readings readings = daily_counts({.days = 42});
  readings[9].value = 0;
  EXPECT_EQ(letters_from(readings, 14), quiet_for(28));
}

TEST(MonitorFigure, FindsTheRhythmAcrossGaps) {
  Readings readings = daily_counts({.days = 90});
  std::erase_if(readings, [](const Reading& reading) { return *reading.occasion.time / kADay % 5 == 0; });
  readings.erase(readings.begin() + 30, readings.begin() + 39);
  readings.back().value *= 0.8;
  EXPECT_EQ(letters_from(readings, 20), quiet_for(readings.size() - 21) + "O");
}

TEST(MonitorFigure, LetsATinyChangePassAfterAConstantPast) {
  const Readings counts = daily_figures(30, 1000, [](size_t) { return 1000; });
  EXPECT_EQ(letter_for_last(counts, 1003), '.');
  EXPECT_EQ(letter_for_last(counts, 800), 'O');
  EXPECT_EQ(expectation_at(counts, 29).peers, "recent batches");
  const Readings shares = daily_figures(30, 10000, [](size_t) { return 0; });
  EXPECT_EQ(letter_for_last(shares, 0.0001, FigureKind::Share), '.');
  EXPECT_EQ(letter_for_last(shares, 0.1, FigureKind::Share), 'O');
  const Readings levels = daily_figures(30, 1, [](size_t) { return -0.004; });
  EXPECT_EQ(letter_for_last(levels, -0.00401, FigureKind::Level), '.');
  EXPECT_EQ(letter_for_last(levels, -0.0032, FigureKind::Level), 'O');
  EXPECT_EQ(letter_for_last(levels, -0.0035, FigureKind::Extreme), '.');
}

TEST(MonitorFigure, KeepsBandsWithinWhatCanBe) {
  const Readings zeros = daily_figures(30, 5, [](size_t) { return 0; });
  EXPECT_EQ(expectation_at(zeros, 29).lowest, 0);
  EXPECT_EQ(expectation_at(zeros, 29, FigureKind::Share).lowest, 0);
  EXPECT_EQ(expectation_at(daily_figures(30, 5, [](size_t) { return 1; }), 29, FigureKind::Share).highest, 1);
  const Readings huge = daily_figures(30, 5, [](size_t day) { return day % 3 == 0 ? -1e308 : 1e308; });
  const Expectation expectation = expectation_at(huge, 29, FigureKind::Level);
  EXPECT_TRUE(std::isfinite(expectation.lowest) && std::isfinite(expectation.highest));
  EXPECT_TRUE(std::isfinite(expectation.distance));
}

TEST(MonitorFigure, FollowsALevelThatChangesSign) {
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  const Readings readings = daily_figures(60, 500, [&](size_t) { return normal(random); });
  EXPECT_LE(alarms_among(letters_from(readings, 14, FigureKind::Level)), 1);
  EXPECT_EQ(letter_for_last(readings, -15, FigureKind::Level), 'O');
}

TEST(MonitorFigure, GivesSmallGroupsRoomForChance) {
  std::mt19937 random(3);
  size_t alarms = 0;
  for (int rows = 1; rows <= 50; ++rows) {
    std::poisson_distribution<int> count(rows);
    std::binomial_distribution<int> missing(rows, 0.05);
    alarms += alarms_among(letters_from(daily_figures(54, rows, [&](size_t) { return count(random); }), 14));
    const Readings shares = daily_figures(54, rows, [&](size_t) { return 1.0 * missing(random) / rows; });
    alarms += alarms_among(letters_from(shares, 14, FigureKind::Share));
  }
  EXPECT_LE(alarms, 10) << "in 40 days";
}

TEST(MonitorFigure, SeldomAlarmsOnOrdinaryDaysAndCatchesMostDrops) {
  size_t alarms = 0;
  size_t caught = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Readings readings = daily_counts({.days = 78, .weekend = 1 - seed * 0.035, .noise = 0.04, .seed = seed});
    alarms += alarms_among(letters_from(readings, 28));
    for (size_t day = 28; day < 78; day += 5) {
      caught += letter_for_last({readings.begin(), readings.begin() + day + 1}, readings[day].value * 0.8) == 'O';
    }
  }
  EXPECT_LE(alarms, 15) << "of 1,000";
  EXPECT_GE(caught, 180) << "of 200";
}

TEST(MonitorFigure, SensitivitySetsTheWidthOfTheBand) {
  const Readings readings = daily_counts({.days = 40});
  const auto lowest = [&](Sensitivity sensitivity) {
    return expectation_at(readings, 39, FigureKind::Count, sensitivity).lowest;
  };
  EXPECT_LT(lowest(Sensitivity::Low), lowest(Sensitivity::Medium));
  EXPECT_LT(lowest(Sensitivity::Medium), lowest(Sensitivity::High));
}

TEST(MonitorFigure, ReportsAStepForFourBatchesAndThenLearnsIt) {
  for (const double factor : {0.0, 0.7, 2.0, 100.0}) {
    for (const size_t day : {22, 45, 47}) {
      Readings readings = daily_counts({.days = day + 60});
      multiply_days(readings, day, readings.size(), factor);
      EXPECT_EQ(letters_from(readings, day), "OOOO" + quiet_for(56)) << factor << " from day " << day;
    }
  }
}

TEST(MonitorFigure, ReportsEachOfThreeBadDaysAndNotTheReturn) {
  Readings readings = daily_counts({.days = 80});
  multiply_days(readings, 30, 33, 0.75);
  EXPECT_EQ(letters_from(readings, 30), "OOO" + quiet_for(47));
}

TEST(MonitorFigure, TheReturnFromABadWeekIsNoSlide) {
  Readings readings = daily_counts({.days = 100});
  multiply_days(readings, 50, 58, 0.7);
  EXPECT_EQ(letters_from(readings, 54), quiet_for(46));
}

TEST(MonitorFigure, LearnsAWeekdaysNewHabitInTwoWeeks) {
  Readings readings = daily_counts({.days = 110, .weekend = 1});
  for (size_t sunday = 48; sunday < readings.size(); sunday += 7) readings[sunday].value = 0;
  EXPECT_EQ(letters_from(readings, 48), "O......O" + quiet_for(54));
}

TEST(MonitorFigure, GoesOnFromAnAcceptedBatchWithItsRhythm) {
  Readings readings = daily_counts({.days = 80});
  multiply_days(readings, 31, 80, 2);
  readings[31].occasion.lesson = Lesson::Accepted;
  EXPECT_EQ(letters_from(readings, 32), quiet_for(48));
  readings.resize(33);
  EXPECT_EQ(letter_for_last(readings, 30000), 'O');
  EXPECT_EQ(letter_for_last(readings, 20000), 'O');
}

TEST(MonitorFigure, AnOutlierCalledNormalWidensOnlyItsOwnSide) {
  Readings readings = daily_counts({.days = 46});
  readings[33].value *= 1.5;
  EXPECT_EQ(letter_for_last(readings, 30000), 'O');
  readings[33].occasion.lesson = Lesson::Normal;
  EXPECT_EQ(letter_for_last(readings, 30000), '.');
  EXPECT_EQ(letter_for_last(readings, 40000), 'O');
  EXPECT_EQ(letter_for_last(readings, 16000), 'O');
}

TEST(MonitorFigure, GrowthThatWasAlwaysThereIsATrend) {
  const Readings compound = daily_counts({.days = 120, .growth = 0.01});
  EXPECT_EQ(letters_from(compound, 14), quiet_for(106));
  EXPECT_EQ(letter_for_last(compound, compound.back().value * 0.8), 'O');
  Readings linear = daily_counts({.days = 120});
  for (size_t day = 0; day < linear.size(); ++day) linear[day].value *= 1 + 0.04 * day;
  EXPECT_EQ(letters_from(linear, 14), quiet_for(106));
}

/// Steady for 40 days, and then sinking until it has lost 30%.
Readings sliding_counts(double loss_a_day) {
  Readings readings = daily_counts({.days = 140});
  for (size_t day = 40; day < readings.size(); ++day) readings[day].value *= std::max(1 - loss_a_day * (day - 39), 0.7);
  return readings;
}

TEST(MonitorFigure, ReportsASlideUntilItLevelsOff) {
  for (const double loss_a_day : {0.005, 0.01, 0.02}) {
    const std::string letters = letters_from(sliding_counts(loss_a_day), 40);
    EXPECT_LE((letters.find_first_not_of('.') + 1) * loss_a_day, 0.22) << letters;
    EXPECT_LE(letters.find_last_not_of('.'), 0.3 / loss_a_day + 21) << letters;
  }
}

TEST(MonitorFigure, SaysWhereASlideBeganAndEndsItWhenTaught) {
  Readings readings = sliding_counts(0.01);
  const Expectation monday = expectation_at(readings, 63);
  EXPECT_EQ(monday.finding, Expectation::Finding::Slide);
  EXPECT_NEAR(monday.level_before, 20000, 600);
  EXPECT_GE(monday.batches_ago, 24);
  for (const Lesson lesson : {Lesson::Accepted, Lesson::Normal}) {
    readings[63].occasion.lesson = lesson;
    EXPECT_EQ(letters_from(readings, 64), quiet_for(76));
  }
}

TEST(MonitorFigure, KnowsTheHoursOfTheDayAndOfTheWeek) {
  Readings readings = daily_counts({.days = 26 * 24 + 15, .weekend = 1});
  for (size_t hour = 0; hour < readings.size(); ++hour) {
    readings[hour].occasion.time = kFirstMonday + hour * kAnHour;
    readings[hour].value *= (1 + hour % 24) * (hour / 24 % 7 == 5 ? 0.5 : 1);
  }
  EXPECT_EQ(expectation_at(readings, 130).needed, 168);
  EXPECT_EQ(letters_from(readings, readings.size() - 48), quiet_for(48));
  EXPECT_EQ(expectation_at(readings, readings.size() - 1).peers, "Saturdays at 14:00");
  EXPECT_EQ(letter_for_last(readings, readings.back().value * 2), 'O');
}

TEST(MonitorFigure, KnowsScansThatStartAroundTheHour) {
  std::mt19937 random(4);
  std::uniform_int_distribution<int64_t> jitter(-900, 900);
  Readings readings = daily_counts({.days = 90, .weekend = 1});
  for (size_t scan = 0; scan < readings.size(); ++scan) {
    readings[scan].occasion.time = kFirstMonday + scan / 3 * kADay + (1 + scan % 3) * 6 * kAnHour + jitter(random);
    readings[scan].value *= 1 + scan % 3;
  }
  EXPECT_EQ(letters_from(readings, 21), quiet_for(69));
  EXPECT_EQ(expectation_at(readings, 87).peers, "batches at 06:00");
  EXPECT_EQ(letter_for_last(readings, 40000), 'O');
}

Histograms daily_histograms(size_t days, const std::function<RowsByValue(size_t)>& rows) {
  Histograms histograms;
  for (size_t day = 0; day < days; ++day) histograms.push_back({{kFirstMonday + day * kADay}, rows(day)});
  return histograms;
}

Shift shift_at(const Histograms& histograms, size_t batch) {
  return expect_distribution(std::span(histograms).first(batch), histograms[batch], Sensitivity::Medium);
}

std::string letters_from(const Histograms& histograms, size_t first) {
  std::string letters;
  for (size_t i = first; i < histograms.size(); ++i)
    letters += "L.OS"[static_cast<int>(shift_at(histograms, i).finding)];
  return letters;
}

RowsByValue payments_on(size_t day) {
  if (is_weekend_day(day)) return {{"card", 3000}, {"cash", 6000}, {"gift", 1000}};
  return {{"card", 7000 + day * 37 % 200}, {"cash", 2000}, {"gift", 1000}};
}

RowsByValue prices_around(double middle, int rows, std::mt19937& random) {
  std::normal_distribution<double> price(middle, 20);
  RowsByValue prices;
  for (int row = 0; row < rows; ++row) ++prices[std::to_string(std::lround(price(random))) + ".5"];
  return prices;
}

TEST(MonitorDistribution, KnowsTheWeekendsMix) {
  Histograms histograms = daily_histograms(41, payments_on);
  histograms.back().rows = payments_on(0);
  EXPECT_EQ(letters_from(histograms, 0), std::string(14, 'L') + quiet_for(26) + "O");
  const Shift shift = shift_at(histograms, 40);
  EXPECT_EQ(shift.peers, "Saturdays");
  EXPECT_NEAR(shift.size, 0.4, 0.02);
}

TEST(MonitorDistribution, NamesANewValueEvenAmongMany) {
  Histograms histograms = daily_histograms(25, [](size_t) {
    RowsByValue rows;
    for (int shop = 0; shop < 300; ++shop) rows["shop " + std::to_string(shop)] = 30;
    return rows;
  });
  histograms.back().rows["unknown"] = 1000;
  const Shift shift = shift_at(histograms, 24);
  EXPECT_EQ(shift.finding, Shift::Finding::Outlier);
  EXPECT_EQ(shift.value, "unknown");
  EXPECT_FALSE(shift.is_cumulative);
  EXPECT_DOUBLE_EQ(shift.share, 0.1);
  EXPECT_EQ(shift.usual_share, 0);
}

TEST(MonitorDistribution, GoesByTheSizeOfTheChangeHoweverManyTheRows) {
  Histograms histograms = daily_histograms(30, [](size_t) { return RowsByValue{{"a", 6'000'000}, {"b", 4'000'000}}; });
  histograms[28].rows = {{"a", 6'200'000}, {"b", 3'800'000}};
  histograms[29].rows = {{"a", 7'000'000}, {"b", 3'000'000}};
  EXPECT_EQ(letters_from(histograms, 28), ".O");
}

TEST(MonitorDistribution, GivesFewRowsRoomForChance) {
  std::mt19937 random(5);
  std::geometric_distribution<int> value(0.3);
  size_t alarms = 0;
  for (const int rows : {1, 3, 10, 30, 100, 1000}) {
    const Histograms texts = daily_histograms(54, [&](size_t) {
      RowsByValue sample;
      for (int row = 0; row < rows; ++row) ++sample["v" + std::to_string(value(random))];
      return sample;
    });
    alarms += alarms_among(letters_from(texts, 14));
    alarms +=
        alarms_among(letters_from(daily_histograms(54, [&](size_t) { return prices_around(100, rows, random); }), 14));
  }
  EXPECT_LE(alarms, 2) << "of 480";
}

TEST(MonitorDistribution, ComparesNumbersInTheirOrderBesideMissingOnes) {
  const std::string missing(1, '\0');
  std::mt19937 random(6);
  Histograms histograms = daily_histograms(30, [&](size_t day) {
    RowsByValue rows = prices_around(day == 28 ? 110 : 100, 2000, random);
    rows["1.2e+06"] = 1;
    rows[missing] = day == 29 ? 600 : 100;
    return rows;
  });
  EXPECT_EQ(letters_from(histograms, 14), quiet_for(14) + "OO");
  const Shift dearer = shift_at(histograms, 28);
  EXPECT_TRUE(dearer.is_cumulative);
  EXPECT_NEAR(std::stod(dearer.value), 105, 12);
  EXPECT_NEAR(dearer.usual_share - dearer.share, 0.2, 0.04);
  const Shift emptier = shift_at(histograms, 29);
  EXPECT_EQ(emptier.value, missing);
  EXPECT_FALSE(emptier.is_cumulative);
}

TEST(MonitorDistribution, LearnsALastingChangeOrIsTaughtIt) {
  Histograms histograms = daily_histograms(80, payments_on);
  for (size_t day = 30; day < histograms.size(); ++day) histograms[day].rows["phone"] = 5000;
  EXPECT_EQ(letters_from(histograms, 30), "OOOO" + quiet_for(46));
  histograms[30].occasion.lesson = Lesson::Accepted;
  EXPECT_EQ(letters_from(histograms, 31), quiet_for(49));
  histograms[31].rows.erase("card");
  EXPECT_EQ(shift_at(histograms, 31).finding, Shift::Finding::Outlier);
}

TEST(MonitorDistribution, AMixCalledNormalMayComeAgain) {
  Histograms histograms = daily_histograms(42, payments_on);
  for (const size_t day : {30, 39, 40}) histograms[day].rows["voucher"] = 3000;
  histograms[41].rows["voucher"] = 30000;
  EXPECT_EQ(letters_from(histograms, 39), "OOO");
  histograms[30].occasion.lesson = Lesson::Normal;
  EXPECT_EQ(letters_from(histograms, 39), "..O");
}

TEST(MonitorDistribution, ReportsASlideUntilItLevelsOff) {
  const Histograms histograms = daily_histograms(120, [](size_t day) {
    const uint64_t moved = 50 * (std::clamp<size_t>(day, 40, 90) - 40);
    return RowsByValue{{"card", 7000 - moved}, {"cash", 3000 + moved}};
  });
  const std::string letters = letters_from(histograms, 40);
  EXPECT_LE(letters.find('S'), 30) << letters;
  EXPECT_LE(letters.find_last_not_of('.'), 65) << letters;
  const Shift shift = shift_at(histograms, 70);
  EXPECT_EQ(shift.value, "cash");
  EXPECT_NEAR(shift.usual_share, 0.3, 0.01);
}

}  // namespace
}  // namespace sluice::monitor
