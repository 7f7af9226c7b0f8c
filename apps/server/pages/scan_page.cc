// One scan: its progress, then its report or why it has none.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "report/html_views.h"
#include "server/pages/badges.h"
#include "server/pages/batch_views.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"

namespace sluice::server {
namespace {

View linked_report_view(const Workspace& workspace, const ScanSummary& scan, const Result& result) {
  const auto key_of = [&](const TableResult& table) {
    const auto found = std::ranges::find(scan.tables, table.name, [](const auto& each) { return each.key.name; });
    return found == scan.tables.end() ? std::nullopt : std::optional(found->key);
  };
  ReportLinks links;
  links.table = [&](const TableResult& table) {
    const std::optional<TableKey> key = key_of(table);
    return key ? url_of_table(workspace, *key) : "";
  };
  links.check = [&](const TableResult& table, const CheckResult& check) {
    const std::optional<TableKey> key = key_of(table);
    return key ? url_of_check(workspace, *key, workspace.check_handle(table.name, check.id)) : "";
  };
  links.anomaly = [](int64_t id) { return format("/anomalies/{}", id); };
  return report_view(result, links);
}

View job_view(const Workspace& workspace, const ScanSummary& scan) {
  if (!scan.job) return nullptr;
  const history::Job& job = *scan.job;
  return {
      {"status", to_string(job.status)},
      {"is_unfinished", job.status == history::JobStatus::Queued || job.status == history::JobStatus::Running},
      {"is_served", workspace.has_suite() && job.suite == workspace.suite_key() && job.env == workspace.options().env},
      {"table", job.table},
      {"batch", scan.asked.batch},
      {"all_batches", scan.asked.all},
      {"starter", starter_of(scan)}};
}

/// Null unless its job made several scans.
View parts_view(const ScanSummary& scan) {
  if (scan.parts.size() <= 1) return nullptr;
  View links = View::array();
  for (const ScanSummary::Part& part : scan.parts) {
    links.push_back(batch_link_view(part.batch.empty() ? "Full scan" : part.batch, part.id,
                                    badge_of(ScanSummary{.status = part.status, .success = part.success})));
  }
  const uint64_t closed = std::ranges::count(scan.parts, false, &ScanSummary::Part::success);
  return {{"look", closed > 0 ? "bad" : "good"},
          {"count", grouped(scan.parts.size())},
          {"closed", closed > 0 ? grouped(closed) : "none"},
          {"links", std::move(links)}};
}

}  // namespace

Response scan_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const ScanDetail scan = scan_numbered(workspace, service.scans, number_in_path(request));
  const ScanSummary& summary = scan.summary;
  const bool has_report = scan.result && !summary.found_nothing_new();
  const bool is_told_by_report = scan.result && scan.result->error == scan.error;
  return page_response(
      request, {.title = format("Scan #{}", summary.id),
                .section = WebPage::Section::Scans,
                .trail = {{"Scans", "/scans"}},
                .content = "scan_page.html",
                .view = {{"id", summary.id},
                         {"badge", badge_of(summary)},
                         {"started", moment_view(summary.started_at)},
                         {"job", job_view(workspace, summary)},
                         {"error", is_told_by_report ? View() : lines_view(scan.error)},
                         {"nothing_new", summary.found_nothing_new()},
                         {"parts", parts_view(summary)},
                         {"run_badge", badge_of(ScanSummary{.status = summary.status_of_run()})},
                         {"report", has_report ? linked_report_view(workspace, summary, *scan.result) : View()}},
                .scripts = {has_report ? "report.js" : "progress.js"}});
}

Response report_download(const Request& request, const Service& service) {
  const std::string& file = request.captures.at("file");
  if (file != "report.html" && file != "report.json") throw HttpError(404, "there is no such file", "file");
  const ScanDetail scan = scan_numbered(service.workspace, service.scans, number_in_path(request));
  if (!scan.result) throw HttpError(404, format("scan #{} has no report", scan.summary.id), "id");

  Response response = file == "report.html" ? Response::html(render(*scan.result, Format::Html))
                                            : Response::json(render(*scan.result, Format::Json));
  response.headers.emplace_back("Content-Disposition",
                                format("attachment; filename=\"scan-{}-{}\"", scan.summary.id, file));
  return response;
}

}  // namespace sluice::server
