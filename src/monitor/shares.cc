#include "monitor/shares.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace sluice::monitor {
namespace {

constexpr std::string_view kMissingKey("\0", 1);
/// Up to this many numbers are likely to be codes, whose order means nothing.
constexpr size_t kMostCodes = 20;
/// So many values are followed, or so many points along the numbers.
constexpr size_t kFollowed = 40;
/// So many of the latest batches' commonest values are followed too, since a new one is rare over the whole past.
constexpr size_t kNewcomers = 3;

/// The values, each with the sum of its shares of the batches.
using Weights = std::vector<std::pair<std::string_view, double>>;

std::optional<double> number_in(std::string_view key) {
  double number = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), number);
  if (error != std::errc() || end != key.data() + key.size() || std::isnan(number)) return std::nullopt;
  return number;
}

double rows_in(const Histogram& histogram) {
  double rows = 0;
  for (const auto& [key, count] : histogram.rows) rows += count;
  return std::max(rows, 1.0);
}

Weights weigh(std::span<const Histogram* const> histograms) {
  std::unordered_map<std::string_view, double> weights;
  for (const Histogram* histogram : histograms) {
    const double rows = rows_in(*histogram);
    for (const auto& [key, count] : histogram->rows) weights[key] += count / rows;
  }
  return {weights.begin(), weights.end()};
}

void add_commonest(Weights weights, size_t count, std::set<std::string_view>& values) {
  const auto end = weights.begin() + std::min(count, weights.size());
  std::ranges::partial_sort(weights, end, {},
                            [](const auto& weight) { return std::pair(-weight.second, weight.first); });
  for (auto weight = weights.begin(); weight != end; ++weight) values.insert(weight->first);
}

ShareTable table_of_values(std::span<const Histogram* const> histograms, const Weights& weights) {
  std::set<std::string_view> values;
  add_commonest(weights, kFollowed, values);
  add_commonest(weigh(histograms.last(1)), kNewcomers, values);
  add_commonest(weigh(histograms.last(2).first(1)), kNewcomers, values);

  ShareTable table{.values = {values.begin(), values.end()}};
  for (const Histogram* histogram : histograms) {
    const double rows = table.rows.emplace_back(rows_in(*histogram));
    Mix& mix = table.mixes.emplace_back();
    double rest = rows;
    for (const std::string& value : table.values) {
      const auto found = histogram->rows.find(value);
      const double count = found == histogram->rows.end() ? 0 : found->second;
      mix.push_back(count / rows);
      rest -= count;
    }
    mix.push_back(rest / rows);
  }
  return table;
}

struct Point {
  double number = 0;
  std::string_view key;
  double weight = 0;

  auto operator<=>(const Point&) const = default;
};

/// Numbers that cut the weight into about equal parts. One that is heavy has a cut on each side.
void add_cuts(const Weights& weights, std::map<double, std::string_view>& cuts) {
  std::vector<Point> points;
  for (const auto& [key, weight] : weights) {
    if (const std::optional<double> number = number_in(key)) points.push_back({*number, key, weight});
  }
  std::sort(points.begin(), points.end());
  double part = 0;
  for (const Point& point : points) part += point.weight / kFollowed;
  double since_cut = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    since_cut += points[i].weight;
    if (since_cut < part && i + 1 < points.size() && points[i + 1].weight < part) continue;
    cuts.emplace(points[i].number, points[i].key);
    since_cut = 0;
  }
}

ShareTable table_of_numbers(std::span<const Histogram* const> histograms, const Weights& weights) {
  std::map<double, std::string_view> cuts;
  add_cuts(weights, cuts);
  // The latest numbers may lie where few ever did.
  add_cuts(weigh(histograms.last(2)), cuts);

  ShareTable table{.is_cumulative = true, .values = {std::string(kMissingKey)}};
  std::vector<double> bounds;
  for (const auto& [number, key] : cuts) {
    bounds.push_back(number);
    table.values.emplace_back(key);
  }
  for (const Histogram* histogram : histograms) {
    const double rows = table.rows.emplace_back(rows_in(*histogram));
    Mix& mix = table.mixes.emplace_back(bounds.size() + 2);
    for (const auto& [key, count] : histogram->rows) {
      const std::optional<double> number = number_in(key);
      mix[number ? 1 + (std::ranges::lower_bound(bounds, *number) - bounds.begin()) : 0] += count;
    }
    mix.pop_back();
    std::partial_sum(mix.begin() + 1, mix.end(), mix.begin() + 1);
    const double numbers = std::max(rows - mix.front(), 1.0);
    for (double& share : std::span(mix).subspan(1)) share /= numbers;
    mix.front() /= rows;
  }
  return table;
}

}  // namespace

double ShareTable::distance(const Mix& one, const Mix& other) const {
  double sum = 0;
  double greatest = 0;
  for (size_t i = 0; i < one.size(); ++i) {
    sum += std::abs(one[i] - other[i]);
    greatest = std::max(greatest, std::abs(one[i] - other[i]));
  }
  // A row that changes its value is counted where it leaves and where it arrives.
  return is_cumulative ? greatest : sum / 2;
}

double ShareTable::chance(const Mix& usual, double sample_rows, double deviations) const {
  // The mean and the deviation of the distance, times the root of the rows. For numbers they are Kolmogorov's.
  double mean = 0.87;
  double deviation = 0.3;
  if (is_cumulative) {
    sample_rows *= 1 - usual.front();
  } else {
    mean = 0;
    for (const double share : usual) mean += 0.4 * std::sqrt(share * (1 - share));
    deviation = std::min(deviation, mean);
  }
  sample_rows = std::max(sample_rows, 1.0);
  // Two rows may always have values that were too rare to be seen.
  return (mean + deviations * deviation) / std::sqrt(sample_rows) + 2 / sample_rows;
}

ShareTable share_table(std::span<const Histogram> past, const Histogram& now) {
  std::vector<const Histogram*> histograms;
  for (const Histogram& histogram : past) histograms.push_back(&histogram);
  histograms.push_back(&now);
  const Weights weights = weigh(histograms);
  const bool is_ordered = weights.size() > kMostCodes && std::ranges::all_of(weights, [](const auto& weight) {
                            return weight.first == kMissingKey || number_in(weight.first);
                          });
  return is_ordered ? table_of_numbers(histograms, weights) : table_of_values(histograms, weights);
}

}  // namespace sluice::monitor
