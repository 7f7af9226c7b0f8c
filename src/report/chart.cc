// A chart fills any width with no script, and its text keeps its size: across it, places are percentages, and down it,
// pixels. Scans are evenly spaced in the order of their numbers, so that none hides another whatever their dates.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "report/chart_series.h"
#include "report/format.h"
#include "result/status.h"

namespace sluice {
namespace {

using ChartedScan = Series::Scan;

constexpr int kTop = 10;
constexpr int kPlotHeight = 132;
/// Below the plot, for the scans that have no figure to draw.
constexpr int kLaneHeight = 24;
constexpr int kDatesHeight = 40;
constexpr size_t kMostDates = 7;
constexpr size_t kMostLargeMarks = 40;

/// An SVG path around the origin.
std::string_view shape_of(Status status) {
  switch (status) {
    case Status::Passed:
    case Status::NoRows:
    case Status::Learning:
      return "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
    case Status::Failed:
      return "M0-6L6 0L0 6L-6 0Z";
    case Status::Warned:
      return "M0-6L6 4.5H-6Z";
    case Status::Quarantined:
    case Status::Waived:
      return "M-4-4H4V4H-4Z";
    case Status::Error:
      return "M-4-4L4 4M4-4L-4 4";
  }
  unreachable();
}

std::optional<Scale> scale_of(const Series& series) {
  if (series.least() == nullptr) return std::nullopt;
  std::vector<long double> amounts;
  for (const ChartedScan& scan : series.scans()) {
    for (const std::optional<long double>& amount : {scan.figure, scan.lowest, scan.highest}) {
      if (amount) amounts.push_back(*amount);
    }
  }
  return Scale(amounts, series.is_of_times());
}

/// In the paths that it makes, each scan is 2 units wide.
class Plot {
 public:
  explicit Plot(const Series& series)
      : scans_(series.scans()),
        scale_(scale_of(series)),
        floor_(scale_ ? kTop + kPlotHeight : 0),
        has_lane_(!std::ranges::all_of(scans_, [](const ChartedScan& scan) { return scan.figure.has_value(); })) {}

  [[nodiscard]] int bottom() const { return floor_ + (has_lane_ ? kLaneHeight : 0); }

  [[nodiscard]] View ticks() const {
    View ticks = View::array();
    if (!scale_) return ticks;
    for (const Scale::Tick& tick : scale_->ticks()) ticks.push_back({{"y", y_of(tick.amount)}, {"label", tick.label}});
    return ticks;
  }

  /// In pixels, for the ticks' labels.
  [[nodiscard]] size_t gutter() const {
    if (!scale_) return 0;
    size_t longest = 0;
    for (const Scale::Tick& tick : scale_->ticks()) longest = std::max(longest, tick.label.size());
    return 7 * longest + 10;
  }

  /// It has a gap at each scan with no figure.
  [[nodiscard]] std::string line() const {
    std::string path;
    for (size_t i = 0; i < scans_.size(); ++i) {
      const bool goes_on = i > 0 && scans_[i - 1].figure;
      if (scans_[i].figure) path += format("{}{} {}", goes_on ? 'L' : 'M', 2 * i + 1, y_of(*scans_[i].figure));
    }
    return path;
  }

  /// It steps where the limit changes.
  [[nodiscard]] std::string limit_line(std::optional<long double> ChartedScan::* limit) const {
    std::string path;
    for (size_t i = 0; scale_ && i < scans_.size(); ++i) {
      const bool goes_on = i > 0 && scans_[i - 1].*limit;
      if (scans_[i].*limit) path += format("{}{} {}h2", goes_on ? 'L' : 'M', 2 * i, y_of(*(scans_[i].*limit)));
    }
    return path;
  }

  /// Where a figure passes.
  [[nodiscard]] std::string band() const {
    std::string path;
    for (size_t i = 0; scale_ && i < scans_.size(); ++i) {
      const ChartedScan& scan = scans_[i];
      if (!scan.lowest && !scan.highest) continue;
      const int top = scan.highest ? y_of(*scan.highest) : kTop;
      path += format("M{} {}h2V{}h-2Z", 2 * i, top, scan.lowest ? y_of(*scan.lowest) : floor_);
    }
    return path;
  }

  [[nodiscard]] View marks() const {
    View marks = View::array();
    for (size_t i = 0; i < scans_.size(); ++i) {
      const ChartedScan& scan = scans_[i];
      View& mark = marks.emplace_back();
      mark["x"] = across(i);
      mark["y"] = scan.figure ? y_of(*scan.figure) : floor_ + kLaneHeight / 2 + 2;
      mark["status"] = to_string(scan.point.status);
      mark["shape"] = shape_of(scan.point.status);
      mark["title"] = scan.title();
      mark["link"] = text_or_null(scan.point.link);
    }
    return marks;
  }

  /// Counted back from the last scan. A narrow chart leaves out those that are `minor`.
  [[nodiscard]] View dates() const {
    const size_t stride = (scans_.size() + kMostDates - 1) / kMostDates;
    std::vector<size_t> dated;
    for (size_t back = 0; back < scans_.size(); back += stride) dated.push_back(scans_.size() - 1 - back);
    const auto day_of = [&](size_t i) { return scans_[i].date.day + scans_[i].date.year; };
    const bool needs_clock = std::ranges::adjacent_find(dated, {}, day_of) != dated.end();
    View dates = View::array();
    for (size_t n = 0; n < dated.size(); ++n) {
      const DateLabel& date = scans_[dated[n]].date;
      const bool starts_year = n + 1 == dated.size() || scans_[dated[n + 1]].date.year != date.year;
      const std::string year = starts_year ? date.year : "";
      dates.push_back({{"x", across(dated[n])},
                       {"day", date.day},
                       {"below", needs_clock ? date.clock : year},
                       {"minor", n % 2 == 1 && dated.size() > 4}});
    }
    return dates;
  }

 private:
  [[nodiscard]] int y_of(long double amount) const {
    return floor_ - static_cast<int>(std::lround(scale_->share_of(amount) * kPlotHeight));
  }

  [[nodiscard]] std::string across(size_t scan) const { return format("{:.2f}%", (scan + 0.5) * 100 / scans_.size()); }

  const std::vector<ChartedScan>& scans_;
  std::optional<Scale> scale_;
  int floor_;
  bool has_lane_;
};

View legend_of(const Series& series) {
  View legend = View::array();
  for (const Status status : kStatuses) {
    if (series.count(status) == 0) continue;
    const std::string_view label = status == Status::Error ? "could not run" : label_in_chart(status);
    legend.push_back({{"status", to_string(status)}, {"label", label}, {"shape", shape_of(status)}});
  }
  return legend;
}

/// Those of the last scan that ran.
std::string latest_limits(const std::vector<ChartPoint>& points) {
  const auto last = std::find_if(points.rbegin(), points.rend(), [](const ChartPoint& point) { return point.figure; });
  return last == points.rend() ? "" : words_for(last->limits);
}

}  // namespace

View chart_view(const std::string& title, const std::vector<ChartPoint>& points) {
  if (points.empty()) return nullptr;
  const Series series(points);
  const Plot plot(series);
  View view = {{"title", title},
               {"description", series.description(title)},
               {"latest", series.scans().back().figure_in_words()},
               {"limits", text_or_null(latest_limits(points))},
               {"is_dense", points.size() > kMostLargeMarks},
               {"gutter", plot.gutter()},
               {"units", 2 * points.size()},
               {"bottom", plot.bottom()},
               {"height", plot.bottom() + kDatesHeight},
               {"band", plot.band()},
               {"limit_lines", plot.limit_line(&ChartedScan::lowest) + plot.limit_line(&ChartedScan::highest)},
               {"line", plot.line()}};
  view["legend"] = legend_of(series);
  view["ticks"] = plot.ticks();
  view["dates"] = plot.dates();
  view["marks"] = plot.marks();
  return view;
}

}  // namespace sluice
