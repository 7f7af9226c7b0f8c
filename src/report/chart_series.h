// What the full chart and the compact one both make of their points.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/chart_scale.h"
#include "report/html_views.h"

namespace sluice {

/// `upper limit 10`, `limits 5 to 10`, or nothing. Whether a figure on a limit passes is left unsaid.
std::string words_for(const Limits& limits);

/// There must be at least one point, and the points must outlive it.
class Series {
 public:
  struct Scan {
    const ChartPoint& point;
    DateLabel date;
    /// Each is unset if it cannot be drawn.
    std::optional<long double> figure;
    std::optional<long double> lowest;
    std::optional<long double> highest;

    /// For a reader.
    [[nodiscard]] std::string figure_in_words() const;
    /// `Scan #12, 4 Jan 2027 09:30 UTC: 46, failed (upper limit 10)`.
    [[nodiscard]] std::string title() const;
  };

  explicit Series(const std::vector<ChartPoint>& points);

  [[nodiscard]] const std::vector<Scan>& scans() const { return scans_; }
  [[nodiscard]] bool is_of_times() const { return is_of_times_; }
  /// The scans with the least and the greatest figure. Null if none can be drawn.
  [[nodiscard]] const Scan* least() const { return least_; }
  [[nodiscard]] const Scan* greatest() const { return greatest_; }
  [[nodiscard]] size_t count(Status status) const;
  /// What a reader who cannot see the chart is told.
  [[nodiscard]] std::string description(const std::string& title) const;

 private:
  std::vector<Scan> scans_;
  bool is_of_times_ = false;
  const Scan* least_ = nullptr;
  const Scan* greatest_ = nullptr;
};

/// label_of(), but `to quarantine`: a chart does not know which of its scans set rows aside.
std::string_view label_in_chart(Status status);

}  // namespace sluice
