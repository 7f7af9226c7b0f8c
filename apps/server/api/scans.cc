#include "server/past/scans.h"

#include "base/fail.h"
#include "base/text.h"
#include "report/listing.h"
#include "result/json.h"
#include "server/api/routes.h"

namespace sluice::server {
namespace {

void write_parts(JsonWriter& json, const std::vector<ScanSummary::Part>& parts) {
  json.key("scans").begin_array(kSpaced);
  for (const ScanSummary::Part& part : parts) {
    json.begin_object(kSpaced).key("id").number(part.id);
    write_text_or_null(json, "batch", part.batch);
    json.key("status").string(to_string(part.status)).key("success").boolean(part.success).end_object();
  }
  json.end_array();
}

void write_request(JsonWriter& json, const ScanSummary& scan) {
  const std::optional<history::Job>& job = scan.job;
  json.key("request");
  if (!job) {
    json.null();
    return;
  }
  json.begin_object(kSpaced).key("id").number(job->id);
  write_text_or_null(json, "table", job->table);
  if (!scan.asked.batch.empty()) write_text(json, "batch", scan.asked.batch);
  if (scan.asked.all) json.key("all_batches").boolean(true);
  write_text(json, "user", job->user);
  json.key("queued_at").string(job->queued_at);
  write_text_or_null(json, "ended_at", job->ended_at);
  if (!scan.parts.empty() || scan.found_nothing_new()) write_parts(json, scan.parts);
  json.end_object();
}

void write_summary(JsonWriter& json, const ScanSummary& scan) {
  json.key("id").number(scan.id).key("status").string(to_string(scan.status_of_run()));
  if (!scan.batch.empty()) write_text(json, "batch", scan.batch);
  json.key("started_at").string(scan.started_at).key("success");
  if (const std::optional<bool> success = scan.success_of_run()) {
    json.boolean(*success);
  } else {
    json.null();
  }
  write_request(json, scan);
  json.key("tables").begin_array(kLines);
  for (const ScanSummary::Table& table : scan.tables) {
    json.begin_object(kSpaced);
    write_table_key(json, table.key);
    write_outcome(json, table.outcome);
    json.end_object();
  }
  json.end_array();
}

void write_progress(JsonWriter& json, const std::optional<ScanProgress>& progress) {
  json.key("progress");
  if (!progress) {
    json.null();
    return;
  }
  json.begin_object(kSpaced);
  write_text_or_null(json, "table", progress->table);
  json.key("rows").number(progress->rows).key("seconds").raw(format("{:.1f}", progress->seconds)).end_object();
}

Response scan_response(const Service& service, int64_t id, int status = 200) {
  const ScanDetail scan = scan_numbered(service.workspace, service.scans, id);
  JsonWriter json;
  json.begin_object(kLines);
  write_summary(json, scan.summary);
  write_progress(json, scan.progress);
  write_text_or_null(json, "error", scan.error);
  json.key("result").raw(scan.result ? trim_unicode(write_result(*scan.result, JsonForm::Public)) : "null");
  json.end_object();
  return Response::json(document_of(json), status);
}

Response get_scans(const Service& service, const Request& request) {
  const Query query(request, {"table", "suite", "env", "limit", "offset"});
  std::optional<TableKey> table;
  if (!query.text("table").empty())
    table = table_key(service.workspace, query.text("table"), query.text_if_any("suite"), query.text_if_any("env"));
  for (const std::string key : {"suite", "env"}) {
    if (!table && query.text_if_any(key)) refuse_key(key, format("`{}` goes only with `table`", key));
  }
  const ScanList scans = list_scans(service.workspace, table, query.paging());
  JsonWriter json;
  begin_items(json);
  for (const ScanSummary& scan : scans.items) {
    json.begin_object(kLines);
    write_summary(json, scan);
    json.end_object();
  }
  return Response::json(end_items(json, scans.total));
}

Response post_scan(Service& service, const Request& request) {
  const JsonBody body(request, {"table", "batch", "all_batches"});
  const AskedBatches batches{body.text_if_any("batch").value_or(""), body.is_true("all_batches")};
  const history::Job job = service.scans.submit(body.text_if_any("table").value_or(""), batches, request.user.name);
  Response response = scan_response(service, job.id, 202);
  response.headers.emplace_back("Location", format("/api/v1/scans/{}", job.id));
  return response;
}

Response get_scan(const Service& service, const Request& request) {
  return scan_response(service, number_in_path(request));
}

Response delete_scan(Service& service, const Request& request) {
  const int64_t id = number_in_path(request);
  service.scans.cancel(id, request.user.name);
  return scan_response(service, id);
}

}  // namespace

void add_scan_routes(Routes& routes, Service& service) {
  routes.push_back({"GET", "/api/v1/scans", Role::Viewer,
                    service.answers.remembering(std::bind_front(get_scans, std::cref(service)))});
  routes.push_back({"POST", "/api/v1/scans", Role::Editor, std::bind_front(post_scan, std::ref(service))});
  routes.push_back({"GET", "/api/v1/scans/{id}", Role::Viewer, std::bind_front(get_scan, std::cref(service))});
  routes.push_back({"DELETE", "/api/v1/scans/{id}", Role::Editor, std::bind_front(delete_scan, std::ref(service))});
}

}  // namespace sluice::server
