// One table: its gate, its checks, their charts, and its last scans.
#include <algorithm>

#include "base/fail.h"
#include "history/present.h"
#include "report/chart_scale.h"
#include "report/format.h"
#include "server/pages/badges.h"
#include "server/pages/batch_views.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/pages/standing.h"
#include "server/pages/table_checks.h"
#include "value/batch_name.h"

namespace sluice::server {
namespace {

constexpr int64_t kChecksOnAPage = 25;
constexpr size_t kMostChecksCharted = 5;
constexpr ptrdiff_t kScansInATrend = 20;
constexpr int64_t kScansListed = 5;
constexpr ptrdiff_t kBatchesCharted = 60;

Status status_of(Gate gate) {
  if (gate == Gate::Open) return Status::Passed;
  return gate == Gate::Closed ? Status::Failed : Status::Error;
}

View rows_chart_view(const std::vector<TableInScan>& scans) {
  std::vector<ChartPoint> points;
  for (const TableInScan& scan : scans) {
    ChartPoint& point = points.emplace_back(scan.scan, scan.started_at, status_of(scan.gate));
    if (scan.rows) point.figure = Cell{Cell::Kind::Number, std::to_string(*scan.rows)};
    point.link = format("/scans/{}", scan.scan);
  }
  return chart_view("Rows", points);
}

Status status_of(BatchStanding::State state) {
  switch (state) {
    case BatchStanding::State::Published:
    case BatchStanding::State::Passed:
      return Status::Passed;
    case BatchStanding::State::Failed:
    case BatchStanding::State::Absent:
    case BatchStanding::State::Skipped:
      return Status::Failed;
    case BatchStanding::State::Error:
      return Status::Error;
  }
  unreachable();
}

/// The last scan of each of the last batches that are not skipped, by the batch's own date.
View rows_chart_view(const std::vector<BatchStanding>& batches) {
  std::vector<ChartPoint> points;
  for (const BatchStanding& batch : batches) {
    if (!batch.scan || batch.state == BatchStanding::State::Skipped) continue;
    const std::optional<int64_t> start = batch_named(batch.batch).start;
    ChartPoint& point =
        points.emplace_back(*batch.scan, start ? history::time_text(*start) : "", status_of(batch.state));
    if (batch.rows) point.figure = Cell{Cell::Kind::Number, std::to_string(*batch.rows)};
    point.link = format("/scans/{}", point.scan);
    point.batch = batch.batch;
  }
  points.erase(points.begin(), points.end() - std::min(kBatchesCharted, std::ssize(points)));
  return chart_view("Rows", points);
}

View trend_of(const JoinedCheck& check) {
  if (check.past == nullptr) return nullptr;
  const std::vector<PastResult>& all = check.past->last.trend;
  const std::vector<PastResult> last(all.end() - std::min(kScansInATrend, std::ssize(all)), all.end());
  return trend_view(chart_title_of(last), chart_points_of(last));
}

/// Whether its chart is more than a line of no failed rows.
bool is_worth_a_chart(const JoinedCheck& check) {
  const auto says_something = [](const PastResult& past) { return past.observed || past.failed_rows.value_or(0) > 0; };
  return check.past != nullptr && std::ranges::any_of(check.past->last.trend, says_something);
}

View charts_view(const Workspace& workspace, const TableKey& table, const std::vector<JoinedCheck>& checks) {
  View charts = View::array();
  for (const JoinedCheck& check : checks) {
    if (charts.size() == kMostChecksCharted) break;
    if (!is_worth_a_chart(check)) continue;
    charts.push_back(
        {{"name", check.name}, {"url", url_of_check(workspace, table, check.handle)}, {"chart", check.chart()}});
  }
  return charts;
}

std::string short_outcome_of(const JoinedCheck& check) {
  if (check.past == nullptr) return "The next scan will run it";
  const CheckResult& last = check.past->last;
  if (last.status == Status::Passed && last.observed) return "observed " + readable_figure(plain_cell(*last.observed));
  return outcome_of(last);
}

View check_rows_view(const Workspace& workspace, const TableKey& table, const std::vector<JoinedCheck>& checks,
                     const User& user) {
  View rows = View::array();
  for (const JoinedCheck& check : checks) {
    const bool has_anomalies =
        check.past != nullptr && !check.past->last.success && check.past->last.status != Status::Error;
    rows.push_back(
        {{"name", check.name},
         {"url", url_of_check(workspace, table, check.handle)},
         {"badge", check.badge()},
         {"outcome", short_outcome_of(check)},
         {"whole_outcome", check.past ? outcome_of(check.past->last) : ""},
         {"anomalies_url", has_anomalies ? View(url_of_anomalies(table, check.name)) : View()},
         {"labels", text_or_null(check.past ? labels_of(check.past->last.owner, check.past->last.tags) : "")},
         {"caveat", text_or_null(check.caveat)},
         {"trend", trend_of(check)},
         {"editor_url", user.may_edit() ? check.editor_url() : View()}});
  }
  return rows;
}

View past_scans_view(const Workspace& workspace, const TableKey& table) {
  const ScanList scans = list_scans(workspace, table, {.limit = kScansListed});
  View rows = View::array();
  for (const ScanSummary& scan : scans.items) {
    const auto own = std::ranges::find(scan.tables, table, &ScanSummary::Table::key);
    const bool has_verdict = own != scan.tables.end() && scan.status == history::JobStatus::Done;
    rows.push_back({{"id", scan.id},
                    {"batch", text_or_null(scan.batch)},
                    {"badge", has_verdict ? badge_of(own->outcome) : badge_of(scan)},
                    {"started", moment_view(scan.started_at)},
                    {"figure", has_verdict && own->outcome.rows ? grouped(*own->outcome.rows) : "–"},
                    {"label", "Rows"},
                    {"limit", nullptr}});
  }
  return {{"rows", std::move(rows)},
          {"total", grouped(scans.total)},
          {"url", format("/scans?table={}&suite={}&env={}", url_encoded(table.name), url_encoded(table.suite),
                         url_encoded(table.env))}};
}

}  // namespace

Response table_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const TableOverTime table = table_over_time(workspace, table_in(request, workspace));
  const TableState& state = table.state;
  const JoinedChecks joined = join_checks(workspace, table);
  const Paging paging = Query(request, {"limit", "offset"}).paging(kChecksOnAPage);
  const std::vector<JoinedCheck> checks = paging.of(joined.checks);

  return page_response(
      request,
      {.title = state.key.name,
       .section = WebPage::Section::Overview,
       .trail = {{"Overview", "/"}},
       .content = "table_page.html",
       .view = {{"table", table_link_view(workspace, state.key)},
                {"badge", badge_of(state)},
                {"standing", standing_view(state)},
                {"labels", text_or_null(labels_of(state.owner, state.tags))},
                {"source", text_or_null(table.last.source)},
                {"scanned", state.scans.empty() ? View() : moment_view(state.scans.back().started_at)},
                {"error", lines_view(table.last.error)},
                {"notes", table.last.notes},
                {"notices", notices_view(workspace)},
                {"can_scan", state.can_be_scanned},
                {"adding_url", state.is_served ? View(url_to_add_check(state.key.name)) : View()},
                {"check_count", grouped(joined.checks.size())},
                {"checks", check_rows_view(workspace, state.key, checks, request.user)},
                {"pager", pager_view(request, paging, joined.checks.size())},
                {"batches", batches_view(state.batches)},
                {"last_batch", text_or_null(state.scans.empty() ? "" : state.scans.back().batch)},
                {"rows_chart", state.batches.empty() ? rows_chart_view(state.scans) : rows_chart_view(state.batches)},
                {"charts", charts_view(workspace, state.key, checks)},
                {"anomalies", open_anomalies_view(workspace, state.key)},
                {"scans", past_scans_view(workspace, state.key)},
                {"changes", check_changes_view(joined.changes)}}});
}

}  // namespace sluice::server
