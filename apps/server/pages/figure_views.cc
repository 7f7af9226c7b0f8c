#include "server/pages/figure_views.h"

#include <cmath>
#include <ranges>

#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"
#include "report/html_views.h"
#include "server/past/figures.h"

namespace sluice::server {
namespace {

constexpr int64_t kPointsOfAFigure = 60;
constexpr size_t kMostFiguresCharted = 24;

/// To six digits, but with all that come before the point. Empty if there is none.
std::string text_of_amount(std::optional<double> amount) {
  constexpr double kSixDigits = 1e5;
  constexpr double kLargestSpeltOut = 1e18;
  if (!amount || !std::isfinite(*amount)) return "";
  const bool is_whole = std::abs(*amount) >= kSixDigits && std::abs(*amount) < kLargestSpeltOut;
  return is_whole ? format("{:.0f}", *amount) : format("{:.6g}", *amount);
}

View figure_chart_view(const FigureOverTime& figure) {
  std::vector<ChartPoint> points;
  for (const FigureOverTime::Point& seen : figure.points) {
    ChartPoint& point = points.emplace_back(seen.scan, seen.time, seen.status);
    const std::string value = text_of_amount(seen.value);
    if (!value.empty()) point.figure = Cell{Cell::Kind::Number, value};
    point.limits = {text_of_amount(seen.lowest), text_of_amount(seen.highest)};
    point.link = format("/scans/{}", seen.scan);
    point.batch = seen.batch;
  }
  std::vector<std::string> group;
  for (const Cell& cell : figure.group) group.push_back(plain_cell(cell));
  std::string title = figure.phrase;
  if (!title.empty()) title = upper(title.substr(0, 1)) + title.substr(1);
  return {{"group", text_or_null(join(group, ", "))}, {"chart", chart_view(title, points)}};
}

}  // namespace

View figure_charts_view(const Workspace& workspace, const TableKey& table, const CheckResult& check) {
  if (check.rule != "monitor") return nullptr;
  const std::vector<FigureOverTime> figures = figures_over_time(workspace, table, check.id, kPointsOfAFigure);
  if (figures.empty()) return nullptr;
  View charts = View::array();
  for (const FigureOverTime& figure : figures | std::views::take(kMostFiguresCharted))
    charts.push_back(figure_chart_view(figure));
  const size_t uncharted = figures.size() - charts.size();
  return {{"charts", std::move(charts)}, {"uncharted", uncharted > 0 ? View(grouped(uncharted)) : View()}};
}

}  // namespace sluice::server
