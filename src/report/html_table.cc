// One table of the HTML report, with its checks and their trends.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "report/background.h"
#include "report/chart_series.h"
#include "report/format.h"
#include "report/html_parts.h"

namespace sluice {
namespace {

View lines_of_each(const std::vector<std::string>& texts) {
  View each = View::array();
  for (const std::string& text : texts) each.push_back(lines_view(text));
  return each;
}

/// Its trend, and then this scan.
std::vector<PastResult> results_of(const ShownTable& shown, const CheckResult& check) {
  std::vector<PastResult> results = check.trend;
  results.push_back({.scan_id = shown.result.scan.id,
                     .status = check.status,
                     .asserted_rows = check.asserted_rows,
                     .failed_rows = check.failed_rows,
                     .started_at = shown.result.scan.started_at,
                     .table_rows = shown.table.error.empty() ? std::optional(shown.table.rows) : std::nullopt,
                     .observed = check.observed,
                     .limits = check.limits});
  return results;
}

View row_counts_of(const CheckResult& check) {
  if (!check.asserted_rows) return nullptr;
  const uint64_t failed = check.failed_rows.value_or(0);
  const uint64_t asserted = *check.asserted_rows;
  View share;
  if (failed > 0) {
    constexpr double kThinnestBar = 2;
    const double percent = 100.0 * static_cast<double>(failed) / static_cast<double>(asserted);
    share = {{"text", percentage(failed, asserted)}, {"percent", format("{:.2f}", std::max(percent, kThinnestBar))}};
  }
  return {{"failed", grouped(failed)}, {"asserted", grouped(asserted)}, {"share", std::move(share)}};
}

/// `coverage 99.5%: up to 50 may fail`, or `limits 5 to 10`.
std::string allowance_of(const CheckResult& check) {
  const Limits limits = check.limits.value_or(Limits());
  if (check.observed) return words_for(limits);
  if (check.tolerance.empty() || limits.highest.empty()) return check.tolerance;
  if (limits.highest == "0") return check.tolerance + ": none may fail";
  return format("{}: up to {} may fail", check.tolerance, readable_figure(limits.highest));
}

/// A check that passes with no figure of its own has only the compact one, since there may be hundreds.
void add_charts(const ShownTable& shown, const CheckResult& check, View& view) {
  view["trend"] = view["chart"] = nullptr;
  if (check.trend.empty()) return;
  const std::vector<PastResult> results = results_of(shown, check);
  const std::string title = chart_title_of(results);
  const std::vector<ChartPoint> points = chart_points_of(results);
  view["trend"] = trend_view(title, points);
  if (check.status != Status::Passed || check.observed) view["chart"] = chart_view(title, points);
}

/// Empty for none.
std::string counted_anomalies(size_t count) {
  if (count == 0) return "";
  return count == 1 ? "1 anomaly" : grouped(count) + " anomalies";
}

View check_view(const ShownTable& shown, const CheckResult& check, size_t anomalies) {
  const bool needs_words = !check.success || check.status == Status::NoRows || check.status == Status::Learning;
  View view = {
      {"number", shown.number_of(check)},
      {"name", check.name},
      {"link", text_or_null(shown.links.check ? shown.links.check(shown.table, check) : "")},
      {"status", to_string(check.status)},
      {"status_label", label_in(shown.result, check.status)},
      {"novelty", text_or_null(novelty_of(check, shown.result))},
      {"triage", text_or_null(triage_of(check))},
      {"allowance", text_or_null(allowance_of(check))},
      {"anomalies", text_or_null(counted_anomalies(anomalies))},
      {"observed",
       check.observed && check.rule != "matches_table" ? View(readable_figure(plain_cell(*check.observed))) : View()}};
  view["labels"] = text_or_null(labels_of(check.owner, check.tags));
  view["waiver"] = lines_view(waiver_of(check));
  view["explanation"] = explanation_lines(check);
  view["description"] = lines_view(check.description);
  view["outcome"] = lines_view(needs_words ? outcome_in(shown.result, shown.table, check) : "");
  view["notes"] = lines_of_each(check.notes);
  view["rows"] = row_counts_of(check);
  add_charts(shown, check, view);
  return view;
}

/// Each scan has the gravest status among its checks, and the limits of the one that counts all the rows.
View chart_of_rows(const ShownTable& shown) {
  std::map<int64_t, ChartPoint> by_scan;
  for (const CheckResult& check : shown.table.checks) {
    if (check.trend.empty()) continue;
    const bool counts_all_rows = check.rule == "row_count" && check.filter.empty() && check.group_by.empty();
    for (const PastResult& past : results_of(shown, check)) {
      ChartPoint& point = by_scan.try_emplace(past.scan_id, past.scan_id, past.started_at).first->second;
      if (rank_of(past.status) < rank_of(point.status)) point.status = past.status;
      if (past.table_rows) point.figure = {Cell::Kind::Number, std::to_string(*past.table_rows)};
      if (counts_all_rows && past.limits) point.limits = *past.limits;
    }
  }
  std::vector<ChartPoint> points;
  for (auto& [scan, point] : by_scan) points.push_back(std::move(point));
  return chart_view("Rows", points);
}

}  // namespace

View table_view(const ShownTable& shown) {
  const TableResult& table = shown.table;
  std::unordered_map<std::string_view, size_t> anomalies_of;
  for (const Anomaly& anomaly : table.anomalies) {
    for (const FailedCheck& failed : anomaly.failed_checks) ++anomalies_of[failed.check];
  }
  View view = {{"number", shown.number},
               {"name", table.name},
               {"link", text_or_null(shown.links.table ? shown.links.table(table) : "")},
               {"rows", rows_of(table)},
               {"source", text_or_null(table.source)},
               {"anomaly_count", table.anomalies.empty() ? View() : View(grouped(table.anomalies.size()))}};
  view["labels"] = text_or_null(labels_of(table.owner, table.tags));
  view["error"] = lines_view(table.error.empty() ? "" : error_in(shown.result, table));
  view["notes"] = lines_of_each(table.notes);
  view["chart"] = chart_of_rows(shown);
  View& checks = view["checks"] = View::array();
  for (const CheckResult* check : shown.checks) checks.push_back(check_view(shown, *check, anomalies_of[check->name]));
  view["cards"] = anomaly_cards(shown);
  return view;
}

}  // namespace sluice
