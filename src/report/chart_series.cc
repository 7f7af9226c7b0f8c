#include "report/chart_series.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"
#include "result/status.h"

namespace sluice {
namespace {

std::optional<Magnitude> figure_of(const ChartPoint& point) {
  return point.figure ? magnitude_of(point.figure->text) : std::nullopt;
}

bool counts_rows(const std::vector<PastResult>& trend) {
  const auto last = std::find_if(trend.rbegin(), trend.rend(),
                                 [](const PastResult& past) { return past.failed_rows || past.observed; });
  return last != trend.rend() && last->failed_rows;
}

}  // namespace

std::string words_for(const Limits& limits) {
  const std::string lowest = readable_figure(limits.lowest);
  const std::string highest = readable_figure(limits.highest);
  if (lowest.empty()) return highest.empty() ? "" : "upper limit " + highest;
  if (highest.empty()) return "lower limit " + lowest;
  return lowest == highest ? "must be " + lowest : format("limits {} to {}", lowest, highest);
}

std::string Series::Scan::figure_in_words() const {
  const bool has_figure = point.figure && point.figure->kind != Cell::Kind::Missing;
  return has_figure ? readable_figure(point.figure->text) : "no figure";
}

std::string Series::Scan::title() const {
  std::string text = format("Scan #{}", point.scan);
  if (!point.batch.empty()) {
    text += ", batch " + point.batch;
  } else if (!date.day.empty()) {
    text += format(", {} UTC", date.whole());
  }
  if (point.status == Status::Error && !point.figure) return text + ": could not run";
  text += format(": {}, {}", figure_in_words(), label_in_chart(point.status));
  const std::string limits = words_for(point.limits);
  return limits.empty() ? text : format("{} ({})", text, limits);
}

Series::Series(const std::vector<ChartPoint>& points) {
  // A named check may once have measured another kind of thing, which has no place on this axis.
  for (auto point = points.rbegin(); point != points.rend(); ++point) {
    const std::optional<Magnitude> latest = figure_of(*point);
    if (!latest) continue;
    is_of_times_ = latest->is_time;
    break;
  }
  const auto amount_of = [&](const std::optional<Magnitude>& magnitude) {
    return magnitude && magnitude->is_time == is_of_times_ ? std::optional(magnitude->amount) : std::nullopt;
  };
  for (const ChartPoint& point : points) {
    scans_.push_back({.point = point,
                      .date = date_label(point.started_at),
                      .figure = amount_of(figure_of(point)),
                      .lowest = amount_of(magnitude_of(point.limits.lowest)),
                      .highest = amount_of(magnitude_of(point.limits.highest))});
  }
  for (const Scan& scan : scans_) {
    if (!scan.figure) continue;
    if (least_ == nullptr || *scan.figure < *least_->figure) least_ = &scan;
    if (greatest_ == nullptr || *scan.figure > *greatest_->figure) greatest_ = &scan;
  }
}

size_t Series::count(Status status) const {
  return std::ranges::count(scans_, status, [](const Scan& scan) { return scan.point.status; });
}

std::string Series::description(const std::string& title) const {
  std::vector<std::string> counts;
  for (const Status status : kStatuses) {
    if (count(status) > 0) counts.push_back(format("{} {}", count(status), label_in_chart(status)));
  }
  std::string text = format("{} in {}", title, counted(scans_.size(), "scan"));
  if (!scans_.front().date.day.empty()) text += format(" from {} UTC", scans_.front().date.whole());
  text += format(": {}.", join(counts, ", "));
  if (least_ != greatest_)
    text += format(" Lowest {}, highest {}.", least_->figure_in_words(), greatest_->figure_in_words());
  return format("{} Latest: {}.", text, scans_.back().title());
}

std::string chart_title_of(const std::vector<PastResult>& trend) {
  return counts_rows(trend) ? "Failed rows" : "Observed";
}

std::vector<ChartPoint> chart_points_of(const std::vector<PastResult>& trend) {
  const bool of_rows = counts_rows(trend);
  std::vector<ChartPoint> points;
  for (const PastResult& past : trend) {
    ChartPoint& point = points.emplace_back(past.scan_id, past.started_at, past.status);
    point.batch = past.batch;
    if (of_rows != past.failed_rows.has_value()) continue;
    point.figure = of_rows ? Cell{Cell::Kind::Number, std::to_string(*past.failed_rows)} : past.observed;
    point.limits = past.limits.value_or(Limits());
  }
  return points;
}

std::string_view label_in_chart(Status status) {
  return status == Status::Quarantined ? "to quarantine" : label_of(status);
}

}  // namespace sluice
