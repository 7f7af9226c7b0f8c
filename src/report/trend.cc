// The compact chart: a bar for each scan.
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "report/chart_series.h"

namespace sluice {
namespace {

constexpr int kHeight = 24;
constexpr int kLowestBar = 5;
constexpr int kWidth = 126;
constexpr int kWidestSlot = 9;

int bar_height(const Series& series, const Series::Scan& scan) {
  if (scan.point.status == Status::Error) return kHeight;
  const int by_status = scan.point.status == Status::Passed ? kLowestBar : kHeight;
  if (!scan.figure) return by_status;
  const long double least = *series.least()->figure;
  const long double span = *series.greatest()->figure - least;
  if (span == 0) return by_status;
  return kLowestBar + static_cast<int>(std::lround((*scan.figure - least) / span * (kHeight - kLowestBar)));
}

/// `28 Dec – 4 Jan`, or `4 Jan, 09:00 – 17:30`.
std::string period_of(const Series& series) {
  const DateLabel& first = series.scans().front().date;
  const DateLabel& last = series.scans().back().date;
  if (first.day != last.day) return format("{} – {}", first.day, last.day);
  if (first.year != last.year) return format("{} – {}", first.year, last.year);
  return first.clock == last.clock ? last.day : format("{}, {} – {}", last.day, first.clock, last.clock);
}

}  // namespace

View trend_view(const std::string& title, const std::vector<ChartPoint>& points) {
  if (points.empty()) return nullptr;
  const Series series(points);
  const double slot = std::min<double>(kWidestSlot, 1.0 * kWidth / points.size());
  double x = kWidth - slot * points.size();
  View bars = View::array();
  for (const Series::Scan& scan : series.scans()) {
    View& bar = bars.emplace_back();
    bar["status"] = to_string(scan.point.status);
    bar["shape"] = format("M{:.1f} {}v-{}h{:.1f}V{}Z", x, kHeight, bar_height(series, scan), slot * 0.75, kHeight);
    bar["title"] = scan.title();
    x += slot;
  }
  View view = {{"description", series.description(title)}, {"period", period_of(series)}};
  view["bars"] = std::move(bars);
  return view;
}

}  // namespace sluice
