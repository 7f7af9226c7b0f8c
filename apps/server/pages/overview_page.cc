// Every table's gate, failures first.
#include <algorithm>

#include "base/fail.h"
#include "report/format.h"
#include "server/pages/badges.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/pages/standing.h"

namespace sluice::server {
namespace {

bool is_failing(Gate gate) { return gate == Gate::Closed || gate == Gate::Error; }

/// A mark for each scan, and the same in words for those who cannot see them.
View gate_trend_view(const TableState& table) {
  std::vector<TableInScan> scans = table.scans;
  if (table.failed_run) scans.push_back({});
  if (scans.empty()) return nullptr;
  // A run may fail after the table has passed.
  if (table.gate == Gate::Error && (table.failed_run || table.failing_batches.empty()))
    scans.back() = {.gate = Gate::Error};
  View looks = View::array();
  for (const TableInScan& scan : scans) looks.push_back(badge_of(scan)["look"]);
  const auto passes = std::ranges::count(scans, Gate::Open, &TableInScan::gate);
  return {{"looks", std::move(looks)}, {"words", format("Passed {} of {}", passes, grouped(scans.size(), "scan"))}};
}

View row_of(const Workspace& workspace, const TableState& table) {
  const TableInScan last = table.scans.empty() ? TableInScan() : table.scans.back();
  return {{"table", table_link_view(workspace, table.key)},
          {"badge", badge_of(table)},
          {"labels", text_or_null(labels_of(table.owner, table.tags))},
          {"standing", standing_view(table)},
          {"scanned", moment_view(last.started_at)},
          {"rows", last.rows ? grouped(*last.rows) : "–"},
          {"anomalies", table.open_anomalies > 0 ? View(grouped(table.open_anomalies)) : View()},
          {"anomalies_url", url_of_anomalies(table.key)},
          {"trend", gate_trend_view(table)}};
}

View totals_view(const Workspace& workspace, const std::vector<TableState>& tables) {
  uint64_t failing = 0;
  uint64_t passing = 0;
  uint64_t held_back = 0;
  uint64_t anomalies = 0;
  for (const TableState& table : tables) {
    if (is_failing(table.gate)) ++failing;
    if (table.gate == Gate::Open) ++(table.scans.back().was_held_back ? held_back : passing);
    anomalies += table.open_anomalies;
  }
  return {{"tables", grouped(tables.size(), "table")},
          {"failing", failing},
          {"passing", passing},
          {"held_back", held_back},
          {"unscanned", std::ranges::count(tables, Gate::Unscanned, &TableState::gate)},
          {"anomalies", grouped(anomalies)},
          {"waivers", grouped(list_waivers(workspace, false).size())}};
}

View served_view(const Service& service) {
  const Workspace& workspace = service.workspace;
  if (!workspace.has_suite()) return nullptr;
  const std::string name = workspace.suite()->name;
  return {{"suite", name.empty() ? workspace.suite_key() : name},
          {"env", text_or_null(workspace.options().env)},
          {"every", text_or_null(service.scans.options().every)},
          {"publishes", service.scans.options().publish}};
}

}  // namespace

Response overview_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const std::vector<TableState> tables = list_tables(workspace);
  View rows = View::array();
  for (const TableState& table : tables) rows.push_back(row_of(workspace, table));
  return page_response(request, {.title = "Overview",
                                 .section = WebPage::Section::Overview,
                                 .content = "overview_page.html",
                                 .view = {{"served", served_view(service)},
                                          {"notices", notices_view(workspace)},
                                          {"can_scan", can_scan_any(workspace)},
                                          {"totals", totals_view(workspace, tables)},
                                          {"rows", std::move(rows)}}});
}

}  // namespace sluice::server
