// The waivers that are in force, or those that have ended.
#include "report/format.h"
#include "server/pages/layout.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/pages/waiver_views.h"

namespace sluice::server {

Response waivers_page(const Request& request, const Service& service) {
  const Query query(request, {"state", "limit", "offset"});
  const Paging paging = query.paging(25);
  const bool shows_ended = query.text("state") == "ended";

  std::vector<GrantedWaiver> in_force;
  std::vector<GrantedWaiver> ended;
  for (GrantedWaiver& granted : list_waivers(service.workspace, true))
    (granted.state == GrantedWaiver::State::Active ? in_force : ended).push_back(std::move(granted));
  const std::vector<GrantedWaiver>& shown = shows_ended ? ended : in_force;

  View rows = View::array();
  for (const GrantedWaiver& granted : paging.of(shown))
    rows.push_back(waiver_view(service.workspace, granted, request.user));
  return page_response(request, {.title = "Waivers",
                                 .section = WebPage::Section::Waivers,
                                 .content = "waivers_page.html",
                                 .view = {{"shows_ended", shows_ended},
                                          {"in_force", grouped(in_force.size())},
                                          {"ended", grouped(ended.size())},
                                          {"rows", std::move(rows)},
                                          {"pager", pager_view(request, paging, shown.size())}},
                                 .scripts = {"waivers.js"}});
}

}  // namespace sluice::server
