// `/metrics`, in Prometheus' text format.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "history/jobs.h"
#include "server/api/routes.h"
#include "value/time.h"

namespace sluice::server {
namespace {

std::string label(std::string_view name, std::string_view value) {
  std::string text = escape_bad_bytes(value);
  replace_all(text, "\\", "\\\\");
  replace_all(text, "\"", "\\\"");
  replace_all(text, "\n", "\\n");
  return format("{}=\"{}\"", name, text);
}

std::string heading(std::string_view name, std::string_view help) {
  return format("# HELP {0} {1}\n# TYPE {0} gauge\n", name, help);
}

using Figure = std::optional<int64_t>;

struct TableGauge {
  std::string_view name;
  std::string_view help;
  /// Nothing if the table has no such figure.
  Figure (*figure_of)(const TableState&);
};

Figure time_of_last_scan(const TableState& table) {
  if (table.scans.empty()) return std::nullopt;
  return static_cast<int64_t>(parse_moment(table.scans.back().started_at, Zone()).exact / kNanosPerSecond);
}

constexpr TableGauge kTableGauges[] = {
    {"sluice_table_gate_open",
     "1 if the table passed its last scan and no batch of it fails, and 0 if it failed, could not be checked or was "
     "never scanned.",
     [](const TableState& table) { return Figure(table.gate == Gate::Open); }},
    {"sluice_table_held_back", "1 if it passed its last scan, but another table closed that scan's gate.",
     [](const TableState& table) { return Figure(table.gate == Gate::Open && table.scans.back().was_held_back); }},
    {"sluice_table_error", "1 if its last scan could not check it, or a later run failed.",
     [](const TableState& table) { return Figure(table.gate == Gate::Error); }},
    {"sluice_table_last_scan_timestamp_seconds", "When its last scan started.", time_of_last_scan},
    {"sluice_table_rows", "The rows that its last scan read.",
     [](const TableState& table) { return table.scans.empty() ? Figure() : Figure(table.scans.back().rows); }},
    {"sluice_table_failed_checks", "The checks that did not hold in its last scan, even if they only warn.",
     [](const TableState& table) { return table.scans.empty() ? Figure() : Figure(table.scans.back().failed_checks); }},
    {"sluice_table_open_anomalies", "Its active and acknowledged anomalies.",
     [](const TableState& table) { return Figure(table.open_anomalies); }},
};

std::string table_metrics(const Workspace& workspace) {
  const std::vector<TableState> tables = list_tables(workspace, 1);
  std::string text;
  for (const TableGauge& gauge : kTableGauges) {
    text += heading(gauge.name, gauge.help);
    for (const TableState& table : tables) {
      const Figure figure = gauge.figure_of(table);
      if (!figure) continue;
      text += format("{}{{{},{},{}}} {}\n", gauge.name, label("table", table.key.name), label("suite", table.key.suite),
                     label("env", table.key.env), *figure);
    }
  }
  return text;
}

std::string queue_metrics(const Workspace& workspace) {
  const std::vector<history::Job> jobs = workspace.read([&](const Visit& visit) {
    return history::unfinished_jobs(visit.database, workspace.suite_key(), workspace.options().env);
  });
  std::string text = heading("sluice_scans", "The scans that this service has yet to finish.");
  for (const history::JobStatus status : {history::JobStatus::Queued, history::JobStatus::Running}) {
    text += format("sluice_scans{{{}}} {}\n", label("status", to_string(status)),
                   std::ranges::count(jobs, status, &history::Job::status));
  }
  return text;
}

Response get_metrics(const Workspace& workspace, const Request& /*request*/) {
  std::string text = heading("sluice_build_info", "The version of Sluice.");
  text += format("sluice_build_info{{{}}} 1\n", label("version", version()));
  return {200, "text/plain; version=0.0.4; charset=utf-8", text + table_metrics(workspace) + queue_metrics(workspace)};
}

}  // namespace

void add_metrics(Routes& routes, Service& service) {
  routes.push_back({"GET", "/metrics", Role::Viewer, std::bind_front(get_metrics, std::cref(service.workspace))});
}

}  // namespace sluice::server
