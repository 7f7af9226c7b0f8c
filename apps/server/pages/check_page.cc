// One check: what it says, how it has fared, and what people have done about it.
#include <algorithm>

#include "report/chart_scale.h"
#include "report/chart_series.h"
#include "report/format.h"
#include "server/pages/badges.h"
#include "server/pages/figure_views.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/pages/table_checks.h"
#include "server/pages/waiver_views.h"

namespace sluice::server {
namespace {

constexpr int64_t kResultsOnAPage = 10;

const JoinedCheck& check_in(const Request& request, const Workspace& workspace, const TableKey& table,
                            const std::vector<JoinedCheck>& checks) {
  const std::string& handle = request.captures.at("handle");
  const auto found = std::ranges::find(checks, handle, &JoinedCheck::handle);
  if (found != checks.end()) return *found;
  // A report does not tell whether its suite names a table, so its links take it that it does.
  for (const JoinedCheck& check : checks) {
    if (check.past != nullptr && workspace.check_handle(table.name, check.past->last.id) == handle) return check;
  }
  throw HttpError(404, "this check has been removed or changed: neither the suite nor the table's last scan has it");
}

View results_view(const std::vector<ChartPoint>& points, const std::string& label) {
  View rows = View::array();
  for (const ChartPoint& point : points) {
    rows.push_back({{"id", point.scan},
                    {"batch", text_or_null(point.batch)},
                    {"badge", badge_of(point.status)},
                    {"started", moment_view(point.started_at)},
                    {"figure", point.figure ? readable_figure(plain_cell(*point.figure)) : "–"},
                    {"label", label},
                    {"limit", text_or_null(words_for(point.limits))}});
  }
  return rows;
}

View last_result_view(const CheckResult& check, const TableState& table) {
  return {{"scanned", moment_view(table.scans.back().started_at)},
          {"batch", text_or_null(table.scans.back().batch)},
          {"failed_run", table.failed_run ? View(*table.failed_run) : View()},
          {"outcome", outcome_of(check)},
          {"figure", chart_title_of(check.trend)},
          {"rule", check.rule},
          {"fields", check.fields},
          {"filter", text_or_null(check.filter)},
          {"tolerance", text_or_null(check.tolerance)},
          {"description", lines_view(check.description)},
          {"notes", check.notes},
          {"failing_since", check.failing_since ? View(*check.failing_since) : View()}};
}

View definition_view(const std::optional<ListedCheck>& listed) {
  if (!listed) return nullptr;
  return {{"entry", listed->entry}, {"why_read_only", text_or_null(listed->why_read_only)}};
}

}  // namespace

Response check_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const TableOverTime table = table_over_time(workspace, table_in(request, workspace));
  const TableKey& key = table.state.key;
  const JoinedChecks joined = join_checks(workspace, table);
  const JoinedCheck& check = check_in(request, workspace, key, joined.checks);

  const Paging paging = Query(request, {"limit", "offset"}).paging(kResultsOnAPage);
  std::vector<ChartPoint> newest_first = check.points();
  std::ranges::reverse(newest_first);

  View view{{"name", check.name},
            {"table", table_link_view(workspace, key)},
            {"badge", check.badge()},
            {"caveat", text_or_null(check.caveat)},
            {"editor_url", check.editor_url()},
            {"definition", definition_view(check.listed)},
            {"chart", check.chart()},
            {"pager", pager_view(request, paging, newest_first.size())},
            {"last", nullptr},
            {"waiver", nullptr},
            {"changes", nullptr}};
  if (check.past != nullptr) {
    view["last"] = last_result_view(check.past->last, table.state);
    view["figures"] = figure_charts_view(workspace, key, check.past->last);
    view["results"] = results_view(paging.of(newest_first), chart_title_of(check.past->last.trend));
    view["anomalies"] = open_anomalies_view(workspace, key, check.name);
    view["waiver"] = check_waiver_view(workspace, key, *check.past, table.state.scans.back().batch,
                                       list_waivers(workspace, false), request.user);
  }
  if (table.state.is_served)
    view["changes"] = check_changes_view(list_check_changes(workspace, key.name, check.handle));
  return page_response(request, {.title = check.name,
                                 .section = WebPage::Section::Overview,
                                 .trail = {{"Overview", "/"}, {key.name, url_of_table(workspace, key)}},
                                 .content = "check_page.html",
                                 .view = std::move(view),
                                 .scripts = {"waivers.js"}});
}

}  // namespace sluice::server
