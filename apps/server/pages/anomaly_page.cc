// One anomaly: what failed, its rows, its waivers, and all that has happened to it.
#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"
#include "report/html_views.h"
#include "server/editor/suite_checks.h"
#include "server/pages/badges.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/pages/waiver_views.h"
#include "suite/table_checks.h"

namespace sluice::server {
namespace {

/// What the check's failure meant for the gate, in the last scan that found the anomaly.
std::string effect_of(Status status) {
  switch (status) {
    case Status::Passed:
    case Status::Learning:
      return "Was within its tolerance";
    case Status::Failed:
    case Status::Error:
      return "Closed the gate";
    case Status::Warned:
    case Status::NoRows:
      return "Only warned";
    case Status::Quarantined:
      // The scan may not have published, and then set no row aside.
      return "Marked its rows for quarantine";
    case Status::Waived:
      return "Was let through by a waiver";
  }
  unreachable();
}

/// False if it cannot be told: the table is of another suite or env, or the suite has an error.
bool has_left_the_suite(const Workspace& workspace, const TableKey& table, const CheckOverTime& check) {
  if (!workspace.has_suite() || table != table_key(workspace, table.name)) return false;
  if (is_id_of_guard(check.last.id)) return false;
  const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace);
  const auto may_have_it = [&](const TableChecks& each) {
    return !each.error.empty() || std::ranges::count(each.checks, check.handle, &SuiteCheck::handle) > 0;
  };
  return suite->state.error.empty() && std::ranges::none_of(suite->tables, may_have_it);
}

/// Whether it is open, and none of its checks is left to resolve it.
bool is_stranded(const Workspace& workspace, const TableKey& table, const AnomalyDetail& detail) {
  const bool is_open = std::ranges::count(anomaly_statuses_named("open"), detail.anomaly.status) > 0;
  const auto has_left = [&](const CheckOverTime& check) { return has_left_the_suite(workspace, table, check); };
  return is_open && !detail.checks.empty() && std::ranges::all_of(detail.checks, has_left);
}

View failed_checks_view(const Workspace& workspace, const TableKey& table, const AnomalyDetail& detail) {
  View views = View::array();
  for (const FailedCheck& failed : detail.anomaly.failed_checks) {
    View view{{"name", failed.check}, {"message", lines_view(failed.message)}, {"result", nullptr}};
    const auto check = std::ranges::find(detail.checks, failed.check, [](const auto& each) { return each.last.name; });
    if (check != detail.checks.end()) {
      view["result"] = {{"url", url_of_check(workspace, table, check->handle)},
                        {"badge", badge_of(check->last.status)},
                        {"effect", format("{} in scan #{}", effect_of(check->last.status), detail.anomaly.last_scan)},
                        {"has_left", has_left_the_suite(workspace, table, *check)},
                        {"outcome", text_or_null(check->last.message == failed.message ? "" : check->last.message)},
                        {"description", lines_view(check->last.description)}};
    }
    views.push_back(std::move(view));
  }
  return views;
}

/// Unset unless the anomaly stands for all the rows that failed its check.
std::optional<uint64_t> failed_rows_of(const AnomalyDetail& detail) {
  const bool speaks_for_its_check = detail.anomaly.type == Anomaly::Type::Shape && !detail.checks.empty();
  return speaks_for_its_check ? detail.checks[0].last.failed_rows : std::nullopt;
}

std::string changes_in(const AnomalyEvent& event) {
  std::vector<std::string> changes;
  if (event.status) changes.push_back("set it to " + badge_of(*event.status)["text"].get<std::string>());
  if (event.assignee)
    changes.push_back(event.assignee->empty() ? "unassigned it" : "assigned it to " + *event.assignee);
  return join_words(changes);
}

/// They follow the name of the scan or of the person.
std::string deed_in(const AnomalyEvent& event) {
  const std::string changes = changes_in(event);
  switch (event.kind) {
    case AnomalyEvent::Kind::Opened:
      return "found it";
    case AnomalyEvent::Kind::Returned:
      return "found it again";
    case AnomalyEvent::Kind::Grew:
      return "found that it had grown";
    case AnomalyEvent::Kind::Recovered:
      return "passed its checks";
    case AnomalyEvent::Kind::Triaged:
      return changes.empty() ? "commented" : changes;
    case AnomalyEvent::Kind::Undid:
      return changes.empty() ? "undid a change" : "undid a change, which " + changes;
  }
  unreachable();
}

View timeline_view(const std::vector<AnomalyEvent>& timeline) {
  View events = View::array();
  for (const AnomalyEvent& event : timeline) {
    events.push_back({{"scan", event.scan ? View(*event.scan) : View()},
                      {"user", event.user},
                      {"deed", deed_in(event)},
                      {"at", moment_view(event.at)},
                      {"comment", lines_view(event.comment)},
                      {"is_undone", event.is_undone}});
  }
  return events;
}

}  // namespace

Response anomaly_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const AnomalyDetail detail = anomaly_numbered(workspace, number_in_path(request));
  const TrackedAnomaly& anomaly = detail.anomaly;
  const TableKey table{anomaly.suite, anomaly.env, anomaly.table};
  const std::string status(to_string(anomaly.status));

  View waivers = View::array();
  for (const CheckOverTime& check : detail.checks)
    waivers.push_back(check_waiver_view(workspace, table, check, anomaly.batch, detail.waivers, request.user));
  const auto counts_no_rows = [](const CheckOverTime& check) { return check.last.failed_rows.value_or(0) == 0; };

  return page_response(
      request, {.title = format("Anomaly #{}", anomaly.id),
                .section = WebPage::Section::Anomalies,
                .trail = {{"Anomalies", "/anomalies"}},
                .content = "anomaly_page.html",
                .view = {{"id", anomaly.id},
                         {"type", name_of(anomaly.type)},
                         {"badge", badge_of(anomaly.status)},
                         {"description", anomaly.description},
                         {"table", table_link_view(workspace, table)},
                         {"batch", text_or_null(anomaly.batch)},
                         {"assignee", anomaly.assignee},
                         {"status", status},
                         {"statuses", select_view("status", "Status", with_statuses({}, "all"), status)},
                         {"first_scan", anomaly.first_scan},
                         {"last_scan", anomaly.last_scan},
                         {"scans", grouped(anomaly.occurrences, "scan")},
                         {"checks", failed_checks_view(workspace, table, detail)},
                         {"is_stranded", is_stranded(workspace, table, detail)},
                         {"records", source_records_view(anomaly.source_records, failed_rows_of(detail))},
                         {"has_more_rows", failed_rows_of(detail) > anomaly.source_records.size()},
                         {"is_of_no_row", !detail.checks.empty() && std::ranges::all_of(detail.checks, counts_no_rows)},
                         {"waivers", std::move(waivers)},
                         {"timeline", timeline_view(anomaly.timeline)}},
                .scripts = {"anomaly.js", "waivers.js"}});
}

}  // namespace sluice::server
