#include "base/fail.h"
#include "base/text.h"
#include "report/waiver_list.h"
#include "server/api/routes.h"
#include "server/past/triage.h"

namespace sluice::server {
namespace {

Response get_waivers(const Workspace& workspace, const Request& request) {
  const Query query(request, {"state", "limit", "offset"});
  const std::string state = query.text_if_any("state").value_or("active");
  if (state != "active" && state != "all")
    refuse_key("state", format("`state` must be active or all, not {}", quote(state)));
  const std::vector<GrantedWaiver> waivers = list_waivers(workspace, state == "all");
  return Response::json(waivers_as_json(query.paging().of(waivers), waivers.size()));
}

Response post_waiver(const Workspace& workspace, const Request& request) {
  const JsonBody body(request, {"table", "env", "check", "until", "reason", "up_to", "batch"});
  const TableKey table = table_key(workspace, body.text_if_any("table").value_or(""), {}, body.text_if_any("env"));
  const WaiverRequest waiver{body.required_text("check"), body.required_text("until"), body.required_text("reason"),
                             body.text_if_any("up_to").value_or(""), body.text_if_any("batch").value_or("")};
  return Response::json(waiver_as_json(grant_waiver(workspace, table, waiver, request.user)), 201);
}

Response delete_waiver(const Workspace& workspace, const Request& request) {
  return Response::json(waiver_as_json(revoke_waiver(workspace, number_in_path(request), request.user)));
}

}  // namespace

void add_waiver_routes(Routes& routes, Service& service) {
  const auto workspace = std::cref(service.workspace);
  routes.push_back({"GET", "/api/v1/waivers", Role::Viewer, std::bind_front(get_waivers, workspace)});
  routes.push_back({"POST", "/api/v1/waivers", Role::Editor, std::bind_front(post_waiver, workspace)});
  routes.push_back({"DELETE", "/api/v1/waivers/{id}", Role::Editor, std::bind_front(delete_waiver, workspace)});
}

}  // namespace sluice::server
