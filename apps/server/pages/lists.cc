#include "server/pages/lists.h"

#include "base/fail.h"
#include "report/format.h"
#include "server/pages/badges.h"
#include "server/pages/parts.h"

namespace sluice::server {
namespace {

std::string name_or_none(const std::string& name) { return name.empty() ? "-" : url_encoded(name); }

View row_of(const Workspace& workspace, const TrackedAnomaly& anomaly, AnomalyColumns columns) {
  const FailedCheck first = anomaly.failed_checks.empty() ? FailedCheck() : anomaly.failed_checks.front();
  const size_t checks = anomaly.failed_checks.size();
  return {{"id", anomaly.id},
          {"type", name_of(anomaly.type)},
          {"message", first.message.empty() ? anomaly.description : first.message},
          // It has the record's number, which tells apart those with one message.
          {"description", text_or_null(anomaly.type == Anomaly::Type::Record ? anomaly.description : "")},
          {"checks", checks > 1 ? format("{} and {} more", first.check, checks - 1) : first.check},
          {"batch", text_or_null(anomaly.batch)},
          {"can_select", columns.can_select},
          {"table",
           columns.names_tables ? table_link_view(workspace, {anomaly.suite, anomaly.env, anomaly.table}) : View()},
          {"badge", badge_of(anomaly.status)},
          {"assignee", text_or_null(anomaly.assignee)},
          {"scan", anomaly.last_scan},
          {"scans", anomaly.occurrences == 1 ? "once" : grouped(anomaly.occurrences, "time")}};
}

}  // namespace

const char* name_of(Anomaly::Type type) { return type == Anomaly::Type::Record ? "Record" : "Shape"; }

View anomaly_list_view(const Workspace& workspace, const std::vector<TrackedAnomaly>& anomalies,
                       AnomalyColumns columns) {
  if (anomalies.empty()) return nullptr;
  View rows = View::array();
  for (const TrackedAnomaly& anomaly : anomalies) rows.push_back(row_of(workspace, anomaly, columns));
  return {{"rows", std::move(rows)}, {"names_tables", columns.names_tables}, {"can_select", columns.can_select}};
}

View open_anomalies_view(const Workspace& workspace, const TableKey& table, const std::string& check) {
  const AnomalyQuery query{.statuses = anomaly_statuses_named("open"), .limit = 5, .check = check};
  const AnomalyPage page = list_anomalies(workspace, {table.name, table.suite, table.env, query});
  return {{"list", anomaly_list_view(workspace, page.items, {})},
          {"total", grouped(page.total)},
          {"url", url_of_anomalies(table, check)}};
}

std::string url_of_anomalies(const TableKey& table, const std::string& check) {
  const std::string url = format("/anomalies?table={}&suite={}&env={}", url_encoded(table.name),
                                 name_or_none(table.suite), name_or_none(table.env));
  return check.empty() ? url : format("{}&check={}", url, url_encoded(check));
}

std::string starter_of(const ScanSummary& scan) {
  if (!scan.job) return "";
  return scan.job->is_scheduled ? "the schedule" : scan.job->user;
}

}  // namespace sluice::server
