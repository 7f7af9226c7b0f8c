#include "base/text.h"
#include "report/listing.h"
#include "server/api/routes.h"
#include "server/http/input.h"

namespace sluice::server {
namespace {

constexpr int64_t kUsualScans = 20;
constexpr int64_t kMostScans = 1000;

void write_scan(JsonWriter& json, const TableInScan& scan) {
  json.begin_object(kSpaced).key("id").number(scan.scan).key("started_at").string(scan.started_at);
  if (!scan.batch.empty()) write_text(json, "batch", scan.batch);
  write_outcome(json, scan);
  json.end_object();
}

void write_names(JsonWriter& json, std::string_view key, const std::vector<std::string>& names) {
  json.key(key).begin_array(kSpaced);
  for (const std::string& name : names) json.string(escape_bad_bytes(name));
  json.end_array();
}

void write_state(JsonWriter& json, const TableState& table) {
  write_table_key(json, table.key);
  write_text_or_null(json, "owner", table.owner);
  write_names(json, "tags", table.tags);
  json.key("gate").string(to_string(table.gate));
  write_names(json, "held_back_by", table.held_back_by);
  if (!table.batches.empty()) json.key("failing_batches").number(uint64_t{table.failing_batches.size()});
  write_number_or_null(json, "failed_run", table.failed_run);
  json.key("open_anomalies").number(table.open_anomalies);
  json.key("served").boolean(table.is_served).key("scannable").boolean(table.can_be_scanned);
  json.key("last_scan");
  if (table.scans.empty()) {
    json.null();
  } else {
    write_scan(json, table.scans.back());
  }
  json.key("trend").begin_array(kLines);
  for (const TableInScan& scan : table.scans) write_scan(json, scan);
  json.end_array();
}

void write_point(JsonWriter& json, const PastResult& past) {
  json.begin_object(kSpaced).key("scan").number(past.scan_id).key("started_at").string(past.started_at);
  if (!past.batch.empty()) write_text(json, "batch", past.batch);
  json.key("status").string(to_string(past.status));
  write_number_or_null(json, "asserted_rows", past.asserted_rows);
  write_number_or_null(json, "failed_rows", past.failed_rows);
  json.key("observed").cell(past.observed.value_or(Cell()));
  const Limits limits = past.limits.value_or(Limits());
  write_text_or_null(json, "lowest", limits.lowest);
  write_text_or_null(json, "highest", limits.highest);
  json.end_object();
}

void write_check(JsonWriter& json, const CheckOverTime& check) {
  json.begin_object(kLines).key("id").string(check.handle);
  write_text(json, "name", check.last.name);
  write_text_or_null(json, "owner", check.last.owner);
  write_names(json, "tags", check.last.tags);
  json.key("rule").string(check.last.rule).key("status").string(to_string(check.last.status));
  json.key("trend").begin_array(kLines);
  for (const PastResult& past : check.last.trend) write_point(json, past);
  json.end_array().end_object();
}

Response get_tables(const Workspace& workspace, const Request& request) {
  const Paging paging = Query(request, {"limit", "offset"}).paging();
  const std::vector<TableState> tables = list_tables(workspace, kUsualScans);
  JsonWriter json;
  begin_items(json);
  for (const TableState& table : paging.of(tables)) {
    json.begin_object(kLines);
    write_state(json, table);
    json.end_object();
  }
  return Response::json(end_items(json, tables.size()));
}

Response get_table(const Workspace& workspace, const Request& request) {
  const Query query(request, {"suite", "env", "scans"});
  const int64_t scans = query.number("scans", kUsualScans, kMostScans);
  if (scans == 0) refuse_key("scans", "`scans` must be 1 or more");
  const TableKey key =
      table_key(workspace, request.captures.at("name"), query.text_if_any("suite"), query.text_if_any("env"));
  const TableOverTime table = table_over_time(workspace, key, scans);
  JsonWriter json;
  json.begin_object(kLines);
  write_state(json, table.state);
  json.key("checks").begin_array(kLines);
  for (const CheckOverTime& check : table.checks) write_check(json, check);
  json.end_array().end_object();
  return Response::json(document_of(json));
}

}  // namespace

void write_table_key(JsonWriter& json, const TableKey& key) {
  write_text(json, "name", key.name);
  write_text_or_null(json, "suite", key.suite);
  write_text_or_null(json, "env", key.env);
}

void write_outcome(JsonWriter& json, const TableInScan& scan) {
  json.key("gate").string(to_string(scan.gate)).key("held_back").boolean(scan.was_held_back);
  write_number_or_null(json, "rows", scan.rows);
  json.key("failed_checks").number(scan.failed_checks);
}

void add_table_routes(Routes& routes, Service& service) {
  const auto workspace = std::cref(service.workspace);
  routes.push_back(
      {"GET", "/api/v1/tables", Role::Viewer, service.answers.remembering(std::bind_front(get_tables, workspace))});
  routes.push_back({"GET", "/api/v1/tables/{name}", Role::Viewer,
                    service.answers.remembering(std::bind_front(get_table, workspace))});
}

}  // namespace sluice::server
