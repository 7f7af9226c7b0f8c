#include "server/editor/editor_page.h"

#include <utility>

#include "report/format.h"
#include "report/html_views.h"
#include "server/editor/check_json.h"
#include "server/files.h"
#include "server/http/input.h"
#include "server/pages/layout.h"
#include "suite/whole_suite.h"

namespace sluice::server {
namespace {

/// A page would spell out line breaks and other unseen characters in its own way.
std::string in_ascii(const View& json) { return json.dump(-1, ' ', /*ensure_ascii=*/true); }

void put_in_quotes(Node& node) {
  node.quoted = true;
  for (Node& child : node.children) put_in_quotes(child);
}

/// `{"entries": [[key, value], …]}`.
void spell_as_entries(Node& map) {
  Node entries{.type = Node::Type::List, .key = "entries"};
  for (const Node& entry : map.children) {
    const Node value = entry.is_null() ? Node() : entry;
    entries.children.push_back({.type = Node::Type::List, .children = {Node::scalar(entry.key), value}});
  }
  map.children = {entries};
}

/// A script would read `1.10` as 1.1, and put a map's keys in an order of its own.
std::string json_for_script(const SuiteState::Table& table, SuiteCheck check) {
  for (Node& argument : check.shown.arguments.children) {
    if (argument.is_map()) spell_as_entries(argument);
  }
  put_in_quotes(check.shown.arguments);
  JsonWriter json;
  write_check(json, table, check);
  return in_ascii(View::parse(json.take()));
}

/// The file that the check is in, or that a new one goes to, from the folder of the main file.
std::string file_of(const SuiteState& suite, const SuiteState::Table& table, const SuiteCheck* check) {
  const WholeSuite& whole = *suite.whole;
  const std::string& path =
      check != nullptr ? check->file : whole.files[whole.tables.at(key_of_table(table)).file].path;
  const std::string folder = folder_of(suite.suite.path);
  return path.substr(path.starts_with(folder) ? folder.size() : 0);
}

/// `check` is null for a new one.
Response editor_page(const Request& request, const Workspace& workspace, const SuiteChecks& suite,
                     const SuiteState::Table& table, const SuiteCheck* check) {
  const std::string title = check != nullptr ? "Edit " + check->name : "New check";
  const std::string table_url = url_of_table(workspace, table_key(workspace, table.name));
  View names = View::array();
  for (const SuiteState::Table& each : suite.state.tables) names.push_back(escape_bad_bytes(each.name));
  View view{{"title", title},
            {"table", table.name},
            {"table_url", table_url},
            {"tables", in_ascii(names)},
            {"file", file_of(suite.state, table, check)},
            {"is_saved", Query(request, {"saved"}).text_if_any("saved").has_value()},
            {"check", nullptr},
            {"why_read_only", nullptr}};
  if (check != nullptr) {
    view["check"] = {{"entry", check->entry}, {"json", json_for_script(table, *check)}};
    view["why_read_only"] = text_or_null(check->why_read_only);
  }
  return page_response(request, {.title = title,
                                 .section = WebPage::Section::Overview,
                                 .trail = {{"Overview", "/"}, {table.name, table_url}},
                                 .content = "editor.html",
                                 .view = std::move(view),
                                 .styles = {"editor.css"},
                                 .scripts = {"editor.js"}});
}

View figures_of(const TableResult& table, const CheckResult& check) {
  View figures = View::array();
  const auto add = [&](const char* name, const std::string& value) {
    figures.push_back({{"name", name}, {"value", value}});
  };
  add("Rows", grouped(table.rows));
  if (check.asserted_rows) add("Asserted", grouped(*check.asserted_rows));
  if (check.failed_rows) add("Failed", grouped(*check.failed_rows));
  if (check.observed) add("Observed", plain_cell(*check.observed));
  return figures;
}

View check_view(const TableResult& table, const CheckResult& check) {
  return {{"name", check.name},
          {"status", to_string(check.status)},
          {"label", check.status == Status::Quarantined ? "would quarantine" : label_of(check.status)},
          {"outcome", text_or_null(check.error.empty() ? check.message : check.error)},
          {"figures", figures_of(table, check)},
          {"notes", check.notes}};
}

View anomaly_view(const Anomaly& anomaly) {
  View messages = View::array();
  for (const FailedCheck& failed : anomaly.failed_checks) {
    if (failed.message != anomaly.description) messages.push_back(failed.message);
  }
  return {{"kind", anomaly.type == Anomaly::Type::Record ? "Record Anomaly" : "Shape Anomaly"},
          // A trial is no scan, though its result gives it the next one's number.
          {"description", anomaly.description.substr(0, anomaly.description.rfind(" during "))},
          {"messages", std::move(messages)},
          {"source_records", source_records_view(anomaly.source_records)}};
}

}  // namespace

Response page_to_add_check(const Request& request, const Workspace& workspace) {
  const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace);
  const std::string name = Query(request, {"table"}).text("table");
  const TableChecks& table =
      name.empty() && suite->tables.size() == 1 ? suite->tables[0] : suite->table_named(name, 404);
  return editor_page(request, workspace, *suite, table.table, nullptr);
}

Response page_to_edit_check(const Request& request, const Workspace& workspace, const SuiteChecks& suite,
                            const SuiteChecks::Found& found) {
  return editor_page(request, workspace, suite, found.table->table, found.check);
}

std::string html_of_trial(const Result& result) {
  thread_local Templates templates(server_files());
  View view{{"problems", View::array()}, {"checks", View::array()}, {"anomalies", View::array()}};
  view["batch"] = text_or_null(result.scan.batch);
  if (!result.error.empty()) view["problems"].push_back(result.error);
  for (const TableResult& table : result.tables) {
    if (!table.error.empty()) {
      view["problems"].push_back(table.error);
      continue;
    }
    for (const CheckResult& check : table.checks) view["checks"].push_back(check_view(table, check));
    for (const Anomaly& anomaly : table.anomalies) view["anomalies"].push_back(anomaly_view(anomaly));
  }
  return templates.render("editor_trial.html", std::move(view));
}

}  // namespace sluice::server
