// Past scans, and each check's trend.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/format.h"
#include "report/listing.h"
#include "report/page.h"
#include "sluice/history.h"

namespace sluice {
namespace {

using Scan = PastScans::Scan;
using Trends = PastScans::Trends;

Page::Span gate_of(bool is_open) { return is_open ? Page::Span{"open", Ink::Good} : Page::Span{"closed", Ink::Bad}; }

void add_scans(Page& page, const std::vector<Scan>& scans) {
  std::vector<Page::Span> headings;
  for (const char* heading : {"scan", "started", "gate", "table", "rows", "failing", ""})
    headings.push_back({heading, Ink::Faint});
  std::vector<std::vector<Page::Span>> rows = {headings};
  for (const Scan& scan : scans) {
    if (scan.tables.empty())
      rows.push_back({{format("#{}", scan.id)},
                      {scan.started_at},
                      gate_of(scan.success),
                      {""},
                      {""},
                      {""},
                      {"the run failed", Ink::Faint}});
    for (const Scan::Table& table : scan.tables) {
      rows.push_back({{format("#{}", scan.id)},
                      {scan.started_at},
                      gate_of(table.success),
                      {table.batch.empty() ? table.name : format("{} [{}]", table.name, table.batch)},
                      {grouped(table.rows)},
                      {grouped(table.failed_checks)},
                      {table.accepted ? "accepted as the baseline" : "", Ink::Faint}});
    }
  }
  const std::vector<bool> all_are_essential(headings.size(), true);
  page.grid(0, std::move(rows), all_are_essential);
}

size_t name_width(const CheckResult& check) { return display_width(printable(check.name)); }

std::vector<Page::Span> trend_line(const CheckResult& check, size_t widest_name) {
  std::vector<Page::Span> spans = {{check.name + std::string(widest_name + 2 - name_width(check), ' ')}};
  std::vector<std::string> counts;
  bool some_row_failed = false;
  for (const PastResult& past : check.trend) {
    spans.push_back({std::string(symbol_of(past.status)), ink_of(past.status)});
    if (!past.failed_rows) continue;
    counts.push_back(std::to_string(*past.failed_rows));
    if (*past.failed_rows > 0) some_row_failed = true;
  }
  if (some_row_failed) spans.push_back({"  failed rows: " + join(counts, " "), Ink::Faint});
  return spans;
}

void add_trends(Page& page, const Trends& trends) {
  const std::string of_suite = trends.suite.empty() ? "" : trends.suite + ", ";
  page.gap();
  page.line(0, {{trends.table, Ink::Strong}, {format("  {}oldest to newest", of_suite), Ink::Faint}});
  size_t widest_name = 0;
  for (const CheckResult& check : trends.checks) widest_name = std::max(widest_name, name_width(check));
  for (const CheckResult& check : trends.checks) page.line(2, trend_line(check, widest_name), 4);
}

std::string as_text(const PastScans& past, const Terminal& terminal) {
  Page page(terminal);
  add_scans(page, past.scans);
  for (const Trends& trends : past.trends) add_trends(page, trends);
  return page.text();
}

std::string scan_as_json(const Scan& scan) {
  JsonWriter json;
  json.begin_object(kSpaced).key("id").number(scan.id).key("started_at").string(scan.started_at);
  json.key("success").boolean(scan.success);
  json.key("accepted").boolean(std::ranges::any_of(scan.tables, &Scan::Table::accepted));
  json.key("tables").begin_array(kSpaced);
  for (const Scan::Table& table : scan.tables) {
    json.begin_object(kSpaced).key("name").string(table.name).key("rows").number(table.rows);
    json.key("success").boolean(table.success).key("accepted").boolean(table.accepted).end_object();
  }
  return json.end_array().end_object().take();
}

std::string check_as_json(const Trends& trends, const CheckResult& check) {
  JsonWriter json;
  json.begin_object(kSpaced).key("suite").string(escape_bad_bytes(trends.suite)).key("table").string(trends.table);
  json.key("name").string(check.name).key("trend").begin_array(kSpaced);
  for (const PastResult& past : check.trend) {
    json.begin_object(kSpaced).key("scan").number(past.scan_id).key("status").string(to_string(past.status));
    write_number_or_null(json, "asserted_rows", past.asserted_rows);
    write_number_or_null(json, "failed_rows", past.failed_rows);
    json.end_object();
  }
  return json.end_array().end_object().take();
}

/// Each scan and each check has a line.
std::string as_json(const PastScans& past) {
  std::vector<std::string> scan_lines;
  for (const Scan& scan : past.scans) scan_lines.push_back(scan_as_json(scan));
  std::vector<std::string> check_lines;
  for (const Trends& trends : past.trends) {
    for (const CheckResult& check : trends.checks) check_lines.push_back(check_as_json(trends, check));
  }
  return format("{{\"scans\": [\n  {}],\n \"checks\": [\n  {}]}}\n", join(scan_lines, ",\n  "),
                join(check_lines, ",\n  "));
}

}  // namespace

std::string render(const PastScans& past, Format format, const Terminal& terminal) {
  return lists_as_json(format) ? printable_json(as_json(past)) : as_text(past, terminal);
}

}  // namespace sluice
