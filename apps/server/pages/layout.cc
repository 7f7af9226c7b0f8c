#include "server/pages/layout.h"

#include "server/files.h"

namespace sluice::server {

Response page_response(const Request& request, WebPage page, int status) {
  thread_local Templates templates(server_files());
  page.view["may_edit"] = request.user.may_edit();
  View view{{"title", page.title}, {"content", page.content}, {"styles", page.styles}, {"scripts", page.scripts}};
  view["view"] = std::move(page.view);
  return Response::html(templates.render("layout.html", std::move(view)), status);
}

Response error_page(const Request& request, const HttpError& error) {
  return page_response(request, {.title = "Error", .content = "error.html", .view = {{"message", error.what()}}},
                       error.status());
}

}  // namespace sluice::server
