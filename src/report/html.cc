// What each template of the HTML report shows. A function named `x_view` makes the view for templates/x.html.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/background.h"
#include "report/format.h"
#include "report/html_views.h"
#include "report/records.h"
#include "report/renderers.h"
#include "report/templates.h"
#include "result/status.h"

namespace sluice {
namespace {

/// A cell's text. With a `token`, which is its style, the text stands for a value that cannot be shown.
struct CellText {
  std::string text;
  std::string token;
};

CellText text_of(const Cell& cell) {
  switch (cell.kind) {
    case Cell::Kind::Missing:
      return {cell.text.empty() ? "missing" : format("missing ({})", cell.text), "missing"};
    case Cell::Kind::Masked:
      return {cell.text, "masked"};
    case Cell::Kind::Text:
      return cell.text.empty() ? CellText{"empty", "empty"} : CellText{plain_cell(cell)};
    case Cell::Kind::Number:
    case Cell::Kind::Boolean:
    case Cell::Kind::Json:
      return {cell.text};
  }
  unreachable();
}

/// A plain cell is only its text. Most are, and inja copies each item of a loop.
View shown_cell(const Cell& cell, bool at_fault) {
  CellText shown = text_of(cell);
  if (shown.token.empty() && !at_fault) return std::move(shown.text);
  return {{"text", shown.text}, {"token", text_or_null(shown.token)}, {"at_fault", at_fault}};
}

View source_record_view(const SourceRecord& record, const RecordGrid& grid) {
  View place;
  if (grid.has_places()) place = {{"file", record.file}, {"text", grid.place_of(record)}};
  View cells = View::array();
  for (const std::string& column : grid.columns())
    cells.push_back(shown_cell(grid.cell_of(record, column), grid.is_at_fault(record, column)));
  const bool is_malformed = grid.columns().empty();
  if (is_malformed) {
    const Cell whole = record.text ? Cell{Cell::Kind::Text, *record.text} : Cell{Cell::Kind::Masked, "<masked>"};
    cells.push_back(shown_cell(whole, true));
  }
  return {{"place", std::move(place)}, {"cells", std::move(cells)}};
}

}  // namespace

View source_records_view(const std::vector<SourceRecord>& records) {
  if (records.empty()) return nullptr;
  std::vector<const SourceRecord*> pointers;
  for (const SourceRecord& record : records) pointers.push_back(&record);
  const RecordGrid grid(pointers);
  View rows = View::array();
  for (const SourceRecord& record : records) rows.push_back(source_record_view(record, grid));
  return {{"place_heading", text_or_null(grid.place_heading())},
          {"columns", grid.columns().empty() ? View::array({"record"}) : View(grid.columns())},
          {"records", std::move(rows)}};
}

namespace {

View trend_of(const CheckResult& check, const ScanInfo& scan) {
  if (check.trend.empty()) return nullptr;
  std::vector<PastResult> scans = check.trend;
  scans.push_back({scan.id, check.status, check.asserted_rows, check.failed_rows, scan.started_at});
  return trend_view(chart_title_of(scans), chart_points_of(scans));
}

View row_counts_of(const CheckResult& check) {
  if (!check.asserted_rows) return nullptr;
  const uint64_t failed = check.failed_rows.value_or(0);
  const uint64_t asserted = *check.asserted_rows;
  View share;
  if (failed > 0) {
    const double percent = 100.0 * static_cast<double>(failed) / static_cast<double>(asserted);
    share = {{"text", percentage(failed, asserted)}, {"percent", format("{:.2f}", percent)}};
  }
  return {{"failed", grouped(failed)}, {"asserted", grouped(asserted)}, {"share", std::move(share)}};
}

/// The page's filters know a check by its `number`, which counts on through all the tables.
View check_view(const Result& result, const TableResult& table, const CheckResult& check, size_t number) {
  const bool needs_words = !check.success || check.status == Status::NoRows;
  return {{"number", number},
          {"name", check.name},
          {"status", to_string(check.status)},
          {"status_label", label_of(check.status)},
          {"novelty", text_or_null(novelty_of(check, result))},
          {"triage", text_or_null(triage_of(check))},
          {"waiver", text_or_null(waiver_of(check))},
          {"explanation", explanation_lines(check)},
          {"description", text_or_null(check.description)},
          {"outcome", needs_words ? View(outcome_in(result, table, check)) : View()},
          {"notes", check.notes},
          {"rows", row_counts_of(check)},
          {"observed", check.observed ? View(plain_cell(*check.observed)) : View()},
          {"trend", trend_of(check, result.scan)}};
}

View anomaly_view(const TableResult& table, const Anomaly& anomaly, size_t first_check_number) {
  View numbers = View::array();
  View statuses = View::array();
  View failed_checks = View::array();
  for (const FailedCheck& failed : anomaly.failed_checks) {
    const auto check = std::ranges::find(table.checks, failed.check, &CheckResult::name);
    numbers.push_back(first_check_number + (check - table.checks.begin()));
    statuses.push_back(to_string(check != table.checks.end() ? check->status : Status::Failed));
    failed_checks.push_back({{"check", failed.check}, {"message", failed.message}});
  }
  return {{"is_record", anomaly.type == Anomaly::Type::Record},
          {"id", anomaly.id ? View(*anomaly.id) : View()},
          {"description", anomaly.description},
          {"check_numbers", std::move(numbers)},
          {"statuses", std::move(statuses)},
          {"failed_checks", std::move(failed_checks)},
          {"source_records", source_records_view(anomaly.source_records)}};
}

View table_view(const Result& result, size_t number, size_t first_check_number) {
  const TableResult& table = result.tables[number];
  View checks = View::array();
  for (size_t i = 0; i < table.checks.size(); ++i)
    checks.push_back(check_view(result, table, table.checks[i], first_check_number + i));
  View anomalies = View::array();
  // Those that speak for a whole check come first.
  for (const Anomaly::Type type : {Anomaly::Type::Shape, Anomaly::Type::Record}) {
    for (const Anomaly& anomaly : table.anomalies) {
      if (anomaly.type == type) anomalies.push_back(anomaly_view(table, anomaly, first_check_number));
    }
  }
  return {{"number", number},
          {"name", table.name},
          {"rows", rows_of(table)},
          {"source", text_or_null(table.source)},
          {"error", table.error.empty() ? View() : View(error_in(result, table))},
          {"notes", table.notes},
          {"checks", std::move(checks)},
          {"anomalies", std::move(anomalies)}};
}

View filter_view(std::string_view id, std::string_view label, View options) {
  return {{"id", id}, {"label", label}, {"options", std::move(options)}};
}

View filters_of(const Result& result) {
  View tables = View::array();
  View checks = View::array();
  for (const TableResult& table : result.tables) {
    tables.push_back({{"value", tables.size()}, {"text", table.name}});
    const std::string prefix = result.tables.size() > 1 ? table.name + ": " : "";
    for (const CheckResult& check : table.checks)
      checks.push_back({{"value", checks.size()}, {"text", prefix + check.name}});
  }
  View statuses = View::array();
  for (const Status status : kStatuses) {
    const uint64_t count = count_checks(result, status);
    if (count > 0)
      statuses.push_back({{"value", to_string(status)}, {"text", format("{} ({})", label_of(status), count)}});
  }
  return View::array({filter_view("table", "Table", std::move(tables)),
                      filter_view("check", "Check", std::move(checks)),
                      filter_view("status", "Status", std::move(statuses))});
}

}  // namespace

View report_view(const Result& result, const ReportLinks& /*links*/) {
  View tables = View::array();
  size_t first_check_number = 0;
  for (size_t i = 0; i < result.tables.size(); ++i) {
    tables.push_back(table_view(result, i, first_check_number));
    first_check_number += result.tables[i].checks.size();
  }
  std::vector<std::string> notes = result.warnings;
  for (const std::string& sentence : deeds_of(result)) notes.push_back(sentence);
  // As in `2027-01-31T09:30:00Z`.
  const std::string& started_at = result.scan.started_at;
  return {{"success", result.success},
          {"verdict", result.success ? "Gate open" : "Gate closed"},
          {"summary", summary_of(result)},
          {"has_scan", !result.tables.empty()},
          {"scan_id", result.scan.id},
          {"date", started_at.substr(0, 10)},
          {"time", started_at.size() > 11 ? started_at.substr(11, 5) : ""},
          {"seconds", format("{:.2f}", result.scan.seconds)},
          {"origin", text_or_null(origin_of(result.scan))},
          {"error", text_or_null(result.error)},
          {"notes", notes},
          {"filters", filters_of(result)},
          {"tables", std::move(tables)}};
}

std::string render_html(const Result& result) { return Templates().render("page.html", {{"report", report_view(result)}}); }

}  // namespace sluice
