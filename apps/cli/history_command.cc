#include "cli/history_command.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "cli/console.h"
#include "history/history.h"
#include "report/escape.h"
#include "report/format.h"
#include "report/page.h"
#include "suite/rules/arguments.h"

namespace sluice {
namespace {

struct Trends {
  std::string suite;
  std::string table;
  std::vector<CheckResult> checks;
};

std::string as_text(const std::vector<PastScan>& scans, const std::vector<Trends>& trends) {
  Page page(terminal_of(STDOUT_FILENO));
  std::vector<std::vector<Page::Span>> rows(1);
  for (const char* heading : {"scan", "started", "gate", "table", "rows", "failing", ""})
    rows[0].push_back({heading, Ink::Faint});
  for (const PastScan& scan : scans) {
    for (const PastScan::Table& table : scan.tables) {
      rows.push_back({{format("#{}", scan.id)},
                      {scan.started_at},
                      {scan.open ? "open" : "closed", scan.open ? Ink::Good : Ink::Bad},
                      {table.name},
                      {grouped(table.rows)},
                      {grouped(table.failed_checks)},
                      {table.accepted ? "accepted as the baseline" : "", Ink::Faint}});
    }
  }
  page.grid(0, std::move(rows), std::vector<bool>(7, true));
  for (const auto& [suite, table, checks] : trends) {
    page.gap();
    page.line(0,
              {{table, Ink::Strong}, {format("  {}{}oldest to newest", suite, suite.empty() ? "" : ", "), Ink::Faint}});
    size_t width = 0;
    for (const CheckResult& check : checks) width = std::max(width, display_width(printable(check.name)));
    for (const CheckResult& check : checks) {
      std::vector<Page::Span> spans = {
          {check.name + std::string(width + 2 - display_width(printable(check.name)), ' ')}};
      std::vector<std::string> failed;
      for (const PastResult& past : check.trend) {
        spans.push_back({std::string(symbol_of(past.status)), ink_of(past.status)});
        if (past.failed_rows) failed.push_back(std::to_string(*past.failed_rows));
      }
      if (std::ranges::count(failed, "0") < std::ssize(failed))
        spans.push_back({"  failed rows: " + join(failed, " "), Ink::Faint});
      page.line(2, spans, 4);
    }
  }
  return page.text();
}

std::string as_json(const std::vector<PastScan>& scans, const std::vector<Trends>& trends) {
  const auto number = [](std::optional<uint64_t> count) { return count ? std::to_string(*count) : "null"; };
  std::vector<std::string> scan_items;
  for (const PastScan& scan : scans) {
    std::vector<std::string> tables;
    for (const PastScan::Table& table : scan.tables)
      tables.push_back(
          format(R"({{"name": {}, "rows": {}, "accepted": {}}})", quote(table.name), table.rows, table.accepted));
    const bool accepted = std::ranges::any_of(scan.tables, &PastScan::Table::accepted);
    scan_items.push_back(format(R"({{"id": {}, "started_at": {}, "success": {}, "accepted": {}, "tables": [{}]}})",
                                scan.id, quote(scan.started_at), scan.open, accepted, join(tables, ", ")));
  }
  std::vector<std::string> check_items;
  for (const auto& [suite, table, checks] : trends) {
    for (const CheckResult& check : checks) {
      std::vector<std::string> past;
      for (const PastResult& each : check.trend) {
        past.push_back(format(R"({{"scan": {}, "status": "{}", "asserted_rows": {}, "failed_rows": {}}})", each.scan_id,
                              to_string(each.status), number(each.asserted_rows), number(each.failed_rows)));
      }
      check_items.push_back(format(R"({{"suite": {}, "table": {}, "name": {}, "trend": [{}]}})",
                                   quote(escape_bad_bytes(suite)), quote(table), quote(check.name), join(past, ", ")));
    }
  }
  return format("{{\"scans\": [\n  {}],\n \"checks\": [\n  {}]}}\n", join(scan_items, ",\n  "),
                join(check_items, ",\n  "));
}

}  // namespace

void run_history(const CommandLine& line) {
  if (line.format != "text" && line.format != "json") fail("--format must be text or json, not {}", quote(line.format));
  const std::string path = line.options.history.empty() ? default_history_path(line.suite) : line.options.history;
  History history = History::open(path, line.accept ? History::Use::Write : History::Use::Read);
  HistoryFilter filter{.table = line.options.table};
  if (!line.suite.empty()) {
    filter.suite = suite_key(line.suite, path);
    filter.old_suite = old_suite_key(line.suite, path);
  }
  if (line.accept) {
    const std::string tables = list_of(history.accept(*line.accept, filter), 10);
    return print(format("Scan #{} is the new baseline of {}.\n", *line.accept, printable(tables)));
  }
  const std::vector<PastScan> scans = history.scans(filter, line.last);
  std::map<std::pair<std::string, std::string>, std::string> names;
  for (const PastScan& scan : scans) {
    for (const PastScan::Table& table : scan.tables) names[{table.lineage.suite, table.lineage.table}] = table.name;
  }
  std::vector<Trends> trends;
  for (const auto& [key, name] : names)
    trends.push_back({key.first, name, history.trends({key.first, key.second}, line.last)});
  print(line.format == "json" ? printable_json(as_json(scans, trends)) : as_text(scans, trends));
}

}  // namespace sluice
