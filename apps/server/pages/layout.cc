#include "server/pages/layout.h"

#include "base/fail.h"
#include "server/files.h"
#include "server/pages/assets.h"

namespace sluice::server {
namespace {

View urls_of_assets(std::vector<std::string> shared, const std::vector<std::string>& own) {
  shared.insert(shared.end(), own.begin(), own.end());
  View urls = View::array();
  for (const std::string& name : shared) urls.push_back(url_of_asset(name));
  return urls;
}

View navigation_view(WebPage::Section current) {
  const auto entry = [&](WebPage::Section section, const char* text, const char* url) {
    return View{{"text", text}, {"url", url}, {"is_current", section == current}};
  };
  return View::array({entry(WebPage::Section::Overview, "Overview", "/"),
                      entry(WebPage::Section::Anomalies, "Anomalies", "/anomalies"),
                      entry(WebPage::Section::Scans, "Scans", "/scans"),
                      entry(WebPage::Section::Waivers, "Waivers", "/waivers")});
}

View user_view(const User& user) {
  if (user.role == Role::Anyone) return nullptr;
  return {{"name", user.name}, {"role", user.may_edit() ? "Editor" : "Viewer"}};
}

View trail_view(const std::vector<Link>& trail) {
  if (trail.empty()) return nullptr;
  View links = View::array();
  for (const Link& link : trail) links.push_back({{"text", link.text}, {"url", link.url}});
  return links;
}

std::string heading_of_error(int status) {
  if (status == 403) return "Not allowed";
  if (status == 404) return "Not found";
  return status < 500 ? "That cannot be done" : "Something went wrong";
}

/// Empty for a table of the served suite and env.
std::string query_naming_the_past_of(const Workspace& workspace, const TableKey& table) {
  if (table.suite == workspace.suite_key() && table.env == workspace.options().env) return "";
  return format("?suite={}&env={}", url_encoded(table.suite), url_encoded(table.env));
}

}  // namespace

Response page_response(const Request& request, WebPage page, int status) {
  thread_local Templates templates(server_files());
  page.view["may_edit"] = request.user.may_edit();
  View view{{"title", page.title},
            {"content", page.content},
            {"icon", url_of_asset("icon.svg")},
            {"styles", urls_of_assets({"report.css", "app.css", "pages.css"}, page.styles)},
            {"scripts", urls_of_assets({"app.js"}, page.scripts)},
            {"user", user_view(request.user)},
            {"navigation", navigation_view(page.section)},
            {"trail", trail_view(page.trail)}};
  view["view"] = std::move(page.view);
  return Response::html(templates.render("layout.html", std::move(view)), status);
}

Response error_page(const Request& request, const HttpError& error) {
  const std::string heading = heading_of_error(error.status());
  const View view{{"status", error.status()}, {"heading", heading}, {"message", error.what()}};
  return page_response(request, {.title = heading, .content = "error.html", .view = view}, error.status());
}

std::string url_of_table(const Workspace& workspace, const TableKey& table) {
  return format("/tables/{}{}", url_encoded(table.name), query_naming_the_past_of(workspace, table));
}

std::string url_of_check(const Workspace& workspace, const TableKey& table, const std::string& handle) {
  return format("/tables/{}/checks/{}{}", url_encoded(table.name), url_encoded(handle),
                query_naming_the_past_of(workspace, table));
}

}  // namespace sluice::server
