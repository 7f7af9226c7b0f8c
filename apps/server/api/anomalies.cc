#include "base/text.h"
#include "report/listing.h"
#include "report/tracked_anomalies.h"
#include "result/json.h"
#include "server/api/routes.h"
#include "server/past/triage.h"

namespace sluice::server {
namespace {

std::vector<TrackedAnomaly> change(const Workspace& workspace, const std::vector<int64_t>& ids, const JsonBody& body,
                                   const User& user) {
  TriageRequest request{.assignee = body.text_if_any("assignee"), .comment = body.text_if_any("comment").value_or("")};
  if (const std::optional<std::string> word = body.text_if_any("status"))
    request.status = word_for("status", *word, anomaly_status_named);
  if (!body.is_true("undo")) return triage(workspace, ids, request, user);
  if (request.status || request.assignee || !request.comment.empty())
    refuse_key("undo", "`undo` does not go with a status, an assignee or a comment");
  return undo_triage(workspace, ids, user);
}

Response get_anomalies(const Workspace& workspace, const Request& request) {
  const AnomalyFilter filter = anomaly_filter_in(Query(request, anomaly_filter_keys()));
  return Response::json(anomalies_as_json(list_anomalies(workspace, filter)));
}

Response patch_anomalies(const Workspace& workspace, const Request& request) {
  const JsonBody body(request, {"ids", "status", "assignee", "comment", "undo"});
  try {
    AnomalyPage page{.items = change(workspace, body.numbers("ids"), body, request.user)};
    page.total = page.items.size();
    return Response::json(anomalies_as_json(page));
  } catch (const HttpError& error) {
    if (error.key() == "id") throw HttpError(error.status(), error.what(), "ids");
    throw;
  }
}

Response get_anomaly(const Workspace& workspace, const Request& request) {
  return Response::json(anomaly_as_json(anomaly_numbered(workspace, number_in_path(request)).anomaly));
}

Response patch_anomaly(const Workspace& workspace, const Request& request) {
  const JsonBody body(request, {"status", "assignee", "comment", "undo"});
  change(workspace, {number_in_path(request)}, body, request.user);
  return get_anomaly(workspace, request);
}

Response get_source_records(const Workspace& workspace, const Request& request) {
  const Paging paging = Query(request, {"limit", "offset"}).paging();
  const std::vector<SourceRecord> records = anomaly_numbered(workspace, number_in_path(request)).anomaly.source_records;
  JsonWriter json;
  json.begin_object(JsonWriter::Layout::Lines);
  json.key("items").raw(trim_unicode(write_part(paging.of(records), JsonForm::Public)));
  json.key("total").number(uint64_t{records.size()}).end_object();
  return Response::json(document_of(json));
}

}  // namespace

void add_anomaly_routes(Routes& routes, Service& service) {
  const auto workspace = std::cref(service.workspace);
  routes.push_back({"GET", "/api/v1/anomalies", Role::Viewer,
                    service.answers.remembering(std::bind_front(get_anomalies, workspace))});
  routes.push_back({"PATCH", "/api/v1/anomalies", Role::Editor, std::bind_front(patch_anomalies, workspace)});
  routes.push_back({"GET", "/api/v1/anomalies/{id}", Role::Viewer, std::bind_front(get_anomaly, workspace)});
  routes.push_back({"PATCH", "/api/v1/anomalies/{id}", Role::Editor, std::bind_front(patch_anomaly, workspace)});
  routes.push_back(
      {"GET", "/api/v1/anomalies/{id}/source-records", Role::Viewer, std::bind_front(get_source_records, workspace)});
}

}  // namespace sluice::server
