#include "server/editor/editor_page.h"

#include <utility>

#include "report/html_views.h"
#include "server/editor/check_json.h"
#include "server/files.h"
#include "server/http/input.h"
#include "server/pages/layout.h"

namespace sluice::server {
namespace {

/// A script would read `1.10` as 1.1, so it is given every scalar as a string.
void put_in_quotes(Node& node) {
  node.quoted = true;
  for (Node& child : node.children) put_in_quotes(child);
}

std::string json_for_script(const SuiteState::Table& table, SuiteCheck check) {
  put_in_quotes(check.shown.arguments);
  JsonWriter json;
  write_check(json, table, check);
  return json.take();
}

Response editor_page(const Request& request, const Workspace& workspace, const SuiteChecks& suite,
                     const SuiteState::Table& table, const std::string& title, View check) {
  const std::string table_url = url_of_table(workspace, table_key(workspace, table.name));
  View names = View::array();
  for (const SuiteState::Table& each : suite.state.tables) names.push_back(each.name);
  return page_response(request, {.title = title,
                                 .section = WebPage::Section::Overview,
                                 .trail = {{"Overview", "/"}, {table.name, table_url}},
                                 .content = "editor.html",
                                 .view = {{"title", title},
                                          {"table", table.name},
                                          {"table_url", table_url},
                                          {"tables", names.dump()},
                                          {"file", suite.state.suite.path},
                                          {"check", std::move(check)}},
                                 .styles = {"editor.css"},
                                 .scripts = {"editor.js"}});
}

}  // namespace

Response page_to_add_check(const Request& request, const Workspace& workspace) {
  const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace);
  const std::string name = Query(request, {"table"}).text("table");
  const TableChecks& table =
      name.empty() && suite->tables.size() == 1 ? suite->tables[0] : suite->table_named(name, 404);
  return editor_page(request, workspace, *suite, table.table, "New check", nullptr);
}

Response page_to_edit_check(const Request& request, const Workspace& workspace, const SuiteChecks& suite,
                            const SuiteChecks::Found& found) {
  const SuiteCheck& check = *found.check;
  View view{{"name", check.name},
            {"entry", check.entry},
            {"json", json_for_script(found.table->table, check)},
            {"why_read_only", nullptr}};
  if (!check.why_read_only.empty()) view["why_read_only"] = check.why_read_only;
  return editor_page(request, workspace, suite, found.table->table, "Edit " + check.name, std::move(view));
}

std::string html_of_trial(const Result& result) {
  thread_local Templates templates(server_files());
  return templates.render("report.html", report_view(result));
}

}  // namespace sluice::server
