#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "report/chart_scale.h"
#include "report/html_views.h"

namespace sluice {
namespace {

using Texts = std::vector<std::string>;

/// One a day, from 1 January.
std::vector<ChartPoint> points_of(const Texts& figures, const Limits& limits = {}) {
  std::vector<ChartPoint> points;
  for (const std::string& figure : figures) {
    const auto scan = std::ssize(points) + 1;
    points.push_back({.scan = scan,
                      .started_at = "2027-01-0" + std::to_string(scan) + "T06:00:00Z",
                      .figure = Cell{Cell::Kind::Number, figure},
                      .limits = limits});
  }
  return points;
}

template <typename Part = std::string>
std::vector<Part> each(const View& list, const char* key) {
  std::vector<Part> parts;
  for (const View& item : list) parts.push_back(item.at(key));
  return parts;
}

Texts ticks_of(const Texts& figures, const Limits& limits = {}) {
  return each(chart_view("", points_of(figures, limits)).at("ticks"), "label");
}

TEST(Chart, TicksAreRoundAndTakeInTheLimits) {
  EXPECT_EQ(ticks_of({"3", "46"}), (Texts{"0", "20", "40", "60"}));
  EXPECT_EQ(ticks_of({"62.5", "64"}, {"55", "70"}), (Texts{"55", "60", "65", "70"}));
  EXPECT_EQ(ticks_of({"0.1", "0.3"}), (Texts{"0.10", "0.15", "0.20", "0.25", "0.30"}));
  EXPECT_EQ(ticks_of({"-1500", "900"}), (Texts{"-2,000", "-1,000", "0", "1,000"}));
  EXPECT_EQ(ticks_of({"2100000", "2400000"}), (Texts{"2.1M", "2.2M", "2.3M", "2.4M"}));
  EXPECT_EQ(ticks_of({"1000001", "1000002"}), (Texts{"1,000,001", "1,000,002"}));
}

TEST(Chart, OnePointAndEqualPointsHaveAnAxis) {
  EXPECT_EQ(ticks_of({"0", "0"}), (Texts{"0", "1"}));
  EXPECT_EQ(ticks_of({"1"}), (Texts{"0", "1", "2"}));
  EXPECT_EQ(ticks_of({"5000", "5000"}), (Texts{"4,500", "5,000", "5,500"}));
  EXPECT_TRUE(chart_view("", {}).is_null());
}

TEST(Chart, EveryNumberLiesInsideThePlot) {
  const Texts figures = {"0",
                         "1",
                         "-1",
                         "1.7e308",
                         "-1.7e308",
                         "5e-324",
                         "1e-9",
                         "99999999999999999999999999999999999998",
                         "99999999999999999999999999999999999999",
                         "0.30000000000000004",
                         "0.3",
                         "1e15",
                         "1000000000000001"};
  for (const std::string& first : figures) {
    for (const std::string& second : figures) {
      SCOPED_TRACE(first + " and " + second);
      const View chart = chart_view("", points_of({first, second}));
      const Texts labels = each(chart.at("ticks"), "label");
      EXPECT_LE(labels.size(), 7);
      EXPECT_EQ(std::ranges::adjacent_find(labels), labels.end());
      const std::vector<int> ticks = each<int>(chart.at("ticks"), "y");
      for (const int y : each<int>(chart.at("marks"), "y")) EXPECT_TRUE(y <= ticks.front() && y >= ticks.back()) << y;
    }
  }
}

TEST(Chart, TimesHaveDatesForTicks) {
  EXPECT_EQ(ticks_of({"2027-01-01", "2027-01-03T12:00:00Z"}), (Texts{"1 Jan", "2 Jan", "3 Jan", "4 Jan"}));
  EXPECT_EQ(ticks_of({"1969-12-31T23:10:00Z", "1970-01-01T00:50:00Z"}),
            (Texts{"31 Dec 23:00", "1 Jan 00:00", "1 Jan 01:00"}));
}

TEST(Chart, WhatCannotBeDrawnIsAGapWithAMarkBelow) {
  std::vector<ChartPoint> points = points_of({"1", "nan", "2", "inf", "2027-01-01", "", "", "3", "4"});
  points[5].figure = {Cell::Kind::Masked, "<masked>"};
  points[6] = {.scan = 7, .status = Status::Error};
  points[7].status = Status::Failed;
  const View chart = chart_view("Mean", points);
  const int floor = chart.at("ticks").at(0).at("y");
  std::vector<bool> is_below;
  for (const int y : each<int>(chart.at("marks"), "y")) is_below.push_back(y > floor);
  EXPECT_EQ(is_below, (std::vector{false, true, false, true, true, true, true, false, false}));
  EXPECT_EQ(chart.at("line"), "M1 109M5 76M15 43L17 10");
  const Texts shapes = each(chart.at("marks"), "shape");
  EXPECT_EQ(std::set(shapes.begin(), shapes.end()).size(), 3);
  const Texts titles = each(chart.at("marks"), "title");
  EXPECT_EQ(titles[5], "Scan #6, 6 Jan 2027 06:00 UTC: <masked>, passed");
  EXPECT_EQ(titles[6], "Scan #7: could not run");
}

TEST(Chart, MaskedFiguresHaveNoAxis) {
  const View chart = chart_view("", {{.scan = 1, .figure = Cell{Cell::Kind::Masked, "<masked>"}}});
  EXPECT_TRUE(chart.at("ticks").empty());
  EXPECT_NE(Templates().render("chart.html", chart).find("&lt;masked&gt;"), std::string::npos);
}

TEST(Chart, ScansKeepTheirOrderAndTheirOwnDates) {
  std::vector<ChartPoint> points = points_of({"1", "2", "3"});
  EXPECT_EQ(each(chart_view("", points).at("dates"), "below"), (Texts{"", "", "2027"}));
  points[0].started_at = "2027-01-09T08:00:00Z";
  points[2].started_at = "2027-01-02T17:30:00Z";
  const View chart = chart_view("", points);
  EXPECT_EQ(each(chart.at("marks"), "x"), (Texts{"16.67%", "50.00%", "83.33%"}));
  EXPECT_EQ(each(chart.at("dates"), "day"), (Texts{"2 Jan", "2 Jan", "9 Jan"}));
  EXPECT_EQ(each(chart.at("dates"), "below"), (Texts{"17:30", "06:00", "08:00"}));
}

TEST(Chart, SaysInWordsWhatItShows) {
  std::vector<ChartPoint> points = points_of({"1200", "900"}, {.lowest = "1000"});
  points[1].status = Status::Failed;
  points[1].link = "/scans/2?a&b";
  const View chart = chart_view("Rows", points);
  EXPECT_EQ(chart.at("description"),
            "Rows in 2 scans from 1 Jan 2027 06:00 UTC: 1 failed, 1 passed. Lowest 900, highest 1,200. "
            "Latest: Scan #2, 2 Jan 2027 06:00 UTC: 900, failed (lower limit 1,000).");
  EXPECT_NE(Templates().render("chart.html", chart).find(R"(href="/scans/2?a&amp;b")"), std::string::npos);
}

TEST(Chart, ALongFractionIsCutAndNeverRounded) {
  EXPECT_EQ(readable_figure("69.99999999912"), "69.9999…");
  EXPECT_EQ(readable_figure("-1234567.12345"), "-1,234,567.12…");
  EXPECT_EQ(readable_figure("0.000123456789"), "0.000123456…");
  EXPECT_EQ(readable_figure("1.2345678901e+300"), "1.2345678901e+300");
  EXPECT_EQ(readable_figure("1234.5"), "1,234.5");
}

}  // namespace
}  // namespace sluice
