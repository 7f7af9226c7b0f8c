// The parts of the HTML report, which the service's pages show too. `x_view` makes the view for templates/x.html, and
// report.css styles it. None of those templates has an inline style or script.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/templates.h"
#include "sluice/result.h"

namespace sluice {

/// Where a report's names lead, in a page that has more to show. Each gives a URL, or nothing. Any may be unset.
struct ReportLinks {
  std::function<std::string(const TableResult&)> table;
  std::function<std::string(const TableResult&, const CheckResult&)> check;
  std::function<std::string(int64_t)> anomaly;
};

/// A whole scan, from its verdict to its last anomaly, to stand inside `<main>`. report.js adds its filters.
View report_view(const Result& result, const ReportLinks& links = {});

/// Null if there are none. `failed_rows` is how many they are the first of, if that is known.
View source_records_view(const std::vector<SourceRecord>& records, std::optional<uint64_t> failed_rows = {});

/// One scan in a chart.
struct ChartPoint {
  int64_t scan = 0;
  std::string started_at;
  Status status = Status::Passed;
  /// A number or a time. Unset if the scan had none, and Masked if it may not be shown.
  std::optional<Cell> figure;
  Limits limits;
  /// Where the point leads, or nothing.
  std::string link;
  /// As PastResult::batch.
  std::string batch;
};

/// A dated SVG chart of one figure, with its limits. The points are oldest first. Null if there are none.
View chart_view(const std::string& title, const std::vector<ChartPoint>& points);

/// The same in the room of a few words, as a bar for each scan. Its points have no links.
View trend_view(const std::string& title, const std::vector<ChartPoint>& points);

/// What a check's chart shows: its failed rows if it counts rows, or else its observed figure.
std::string chart_title_of(const std::vector<PastResult>& trend);
std::vector<ChartPoint> chart_points_of(const std::vector<PastResult>& trend);

}  // namespace sluice
