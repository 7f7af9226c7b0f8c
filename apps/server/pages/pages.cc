// Which page is at which address.
#include "server/pages/pages.h"

#include "server/pages/assets.h"

namespace sluice::server {

void add_pages(Routes& routes, Service& service) {
  const auto add = [&](const char* pattern, Response (*page)(const Request&, const Service&)) {
    const Handler handler = [page, &service](const Request& request) { return page(request, service); };
    routes.push_back({"GET", pattern, Role::Viewer, service.answers.remembering(handler)});
  };
  add("/", overview_page);
  add("/tables/{name}", table_page);
  add("/tables/{name}/checks/{handle}", check_page);
  add("/scans", scans_page);
  add("/scans/{id}", scan_page);
  add("/scans/{id}/{file}", report_download);
  add("/anomalies", anomalies_page);
  add("/anomalies/{id}", anomaly_page);
  add("/waivers", waivers_page);
  routes.push_back({"GET", "/assets/{name}", Role::Anyone, asset_response});
}

}  // namespace sluice::server
