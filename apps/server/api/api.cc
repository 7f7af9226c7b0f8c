#include "report/templates.h"
#include "server/api/routes.h"
#include "server/files.h"

namespace sluice::server {

void add_api(Routes& routes, Service& service) {
  routes.push_back({"GET", "/healthz", Role::Anyone, [](const Request&) {
                      return Response::json(R"({"status": "ok"})"
                                            "\n");
                    }});
  routes.push_back({"GET", "/api/v1/openapi.json", Role::Viewer, [](const Request&) {
                      return Response::json(std::string(embedded_text("openapi.json", server_files())));
                    }});
  add_table_routes(routes, service);
  add_batch_routes(routes, service);
  add_scan_routes(routes, service);
  add_anomaly_routes(routes, service);
  add_waiver_routes(routes, service);
  add_metrics(routes, service);
}

}  // namespace sluice::server
