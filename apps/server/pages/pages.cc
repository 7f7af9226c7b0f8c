// Which page is at which address.
#include "server/pages/assets.h"
#include "server/service.h"

namespace sluice::server {

void add_pages(Routes& routes, Service& /*service*/) {
  routes.push_back({"GET", "/assets/{name}", Role::Anyone, asset_response});
}

}  // namespace sluice::server
