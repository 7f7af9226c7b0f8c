// Every scan, whoever ran it, or every scan of one table.
#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "report/format.h"
#include "server/pages/badges.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/pages/standing.h"

namespace sluice::server {
namespace {

constexpr int64_t kScansOnAPage = 25;
constexpr size_t kMostTablesNamed = 3;

/// The tables that it checked, or was asked to.
std::string tables_of(const ScanSummary& scan) {
  if (scan.tables.size() > kMostTablesNamed) return grouped(scan.tables.size(), "table");
  std::vector<std::string> names;
  for (const ScanSummary::Table& table : scan.tables) names.push_back(table.key.name);
  if (!names.empty()) return list_of(names, kMostTablesNamed);
  if (!scan.job) return "No table";
  return scan.job->table.empty() ? "Every table" : scan.job->table;
}

/// Which of several tables closed its gate, or what stopped it, if anything did.
std::string trouble_of(const ScanSummary& scan) {
  std::vector<std::string> names;
  for (const ScanSummary::Table& table : scan.tables) {
    if (table.outcome.gate == Gate::Closed || table.outcome.gate == Gate::Error) names.push_back(table.key.name);
  }
  if (!names.empty() && scan.tables.size() > 1) return "Closed by " + list_of(names, kMostTablesNamed);
  return scan.job ? scan.job->error : "";
}

View row_of(const Workspace& workspace, const ScanSummary& scan) {
  uint64_t rows = 0;
  uint64_t failed_checks = 0;
  for (const ScanSummary::Table& table : scan.tables) {
    rows += table.outcome.rows.value_or(0);
    failed_checks += table.outcome.failed_checks;
  }
  const bool has_tables = !scan.tables.empty();
  return {{"id", scan.id},
          {"badge", badge_of(scan)},
          {"started", moment_view(scan.started_at)},
          {"tables", tables_of(scan)},
          {"batch", text_or_null(scan.batch)},
          {"whose", text_or_null(has_tables ? foreign_past_of(workspace, scan.tables[0].key) : "")},
          {"trouble", text_or_null(trouble_of(scan))},
          {"rows", has_tables ? grouped(rows) : "–"},
          {"failed_checks", has_tables ? grouped(failed_checks) : "–"},
          {"starter", text_or_null(starter_of(scan))}};
}

}  // namespace

Response scans_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const Query query(request, {"table", "suite", "env", "limit", "offset"});
  const Paging paging = query.paging(kScansOnAPage);
  std::optional<TableKey> table;
  if (!query.text("table").empty())
    table = table_key(workspace, query.text("table"), query.text_if_any("suite"), query.text_if_any("env"));

  const ScanList scans = list_scans(workspace, table, paging);
  View rows = View::array();
  for (const ScanSummary& scan : scans.items) rows.push_back(row_of(workspace, scan));
  return page_response(request, {.title = "Scans",
                                 .section = WebPage::Section::Scans,
                                 .content = "scans_page.html",
                                 .view = {{"table", table ? table_link_view(workspace, *table) : View()},
                                          {"can_scan", !table && can_scan_any(workspace)},
                                          {"rows", std::move(rows)},
                                          {"pager", pager_view(request, paging, scans.total)}}});
}

}  // namespace sluice::server
