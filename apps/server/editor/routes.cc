// The editor's part of the API, and its pages.
#include <memory>

#include "report/listing.h"
#include "result/json.h"
#include "server/editor/check_json.h"
#include "server/editor/editor.h"
#include "server/editor/editor_page.h"
#include "server/editor/trial.h"
#include "server/http/input.h"

namespace sluice::server {
namespace {

template <typename Item, typename Write>
Response list_response(const std::vector<Item>& all, const Paging& paging, Write write) {
  JsonWriter json;
  begin_items(json);
  for (const Item& item : paging.of(all)) write(json, item);
  return Response::json(end_items(json, all.size()));
}

Response check_response(const SuiteState::Table& table, const SuiteCheck& check, int status = 200) {
  JsonWriter json;
  write_check(json, table, check);
  Response response = Response::json(document_of(json), status);
  response.headers.emplace_back("ETag", quote(check.version));
  if (status == 201) response.headers.emplace_back("Location", "/api/v1/checks/" + check.handle);
  return response;
}

/// From wherever it is given: `in_body`, the query or `If-Match`.
CheckReference reference_in(const Request& request, const std::string& in_body) {
  std::string in_header = request.header("if-match");
  std::erase(in_header, '"');
  if (in_header == "*") in_header.clear();
  CheckReference reference{request.captures.at("id")};
  for (const std::string& version : {in_body, Query(request, {"version"}).text("version"), in_header}) {
    if (version.empty()) continue;
    if (!reference.version.empty() && version != reference.version) refuse_key("version", "two versions are given");
    reference.version = version;
  }
  return reference;
}

/// It may be left out if the suite has only one.
std::string table_of_new_check(const SuiteChecks& suite, const PostedCheck& posted) {
  suite.require_readable();
  if (posted.table.empty() && suite.tables.size() != 1) refuse_key("table", "a check needs a `table`");
  return posted.table.empty() ? suite.tables[0].table.name : posted.table;
}

void require_same_table(const TableChecks* table, const PostedCheck& posted) {
  if (table != nullptr && !posted.table.empty() && posted.table != table->table.name)
    refuse_key("table", format("this check is of {}, and cannot move to another table", table->table.name));
}

class EditorApi {
 public:
  explicit EditorApi(Service& service) : service_(service), workspace_(service.workspace), editor_(service) {}

  static Response rules(const Request& request) {
    return list_response(all_rules(), Query(request, {"limit", "offset"}).paging(), write_rule);
  }

  Response columns(const Request& request) {
    const Paging paging = Query(request, {"limit", "offset"}).paging(Paging::kLongest);
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace_);
    const auto write = [](JsonWriter& json, const ColumnOfTable& column) {
      json.begin_object(JsonWriter::Layout::Spaced);
      write_text(json, "name", column.name);
      write_text_or_null(json, "type", column.type);
      json.key("masked").boolean(column.is_masked).end_object();
    };
    const SuiteState::Table& table = suite->state.table_named(request.captures.at("name"), 404, "name");
    std::vector<ColumnOfTable> columns = service_.trials.columns_of(table);
    // The keys of a masked object may be values themselves.
    std::erase_if(columns, [masks = suite->guard.masks_of(key_of_table(table))](const ColumnOfTable& column) {
      const size_t dot = column.name.rfind('.');
      return dot != std::string::npos && masks.covers(column.name.substr(0, dot));
    });
    return list_response(columns, paging, write);
  }

  Response list(const Request& request) {
    const Query query(request, {"table", "limit", "offset"});
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace_);
    const std::string name = query.text("table");
    const TableChecks* only = name.empty() ? nullptr : &suite->table_named(name, 404);
    if (only == nullptr) suite->require_readable();
    std::vector<SuiteChecks::Found> all;
    for (const TableChecks& table : suite->tables) {
      if (only != nullptr && &table != only) continue;
      table.require_readable();
      for (const SuiteCheck& check : table.checks) all.push_back({&table, &check});
    }
    return list_response(all, query.paging(), [&](JsonWriter& json, const SuiteChecks::Found& found) {
      editor_.note_shown(request.user, *found.check);
      write_check(json, found.table->table, *found.check);
    });
  }

  Response get(const Request& request) {
    const Query no_keys(request, {});
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace_);
    const auto [table, check] = suite->find(request.captures.at("id"));
    editor_.note_shown(request.user, *check);
    return check_response(table->table, *check);
  }

  Response add(const Request& request) {
    const Query no_keys(request, {});
    const PostedCheck posted = read_posted_check(request.body);
    const Editor::Saved saved =
        editor_.add(request.user, table_of_new_check(*checks_of_suite(workspace_), posted), posted.spec);
    return check_response(saved.table, saved.check, 201);
  }

  Response replace(const Request& request) {
    const PostedCheck posted = read_posted_check(request.body);
    const CheckReference reference = reference_in(request, posted.version);
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace_);
    const TableChecks* table = suite->find_if_any(reference.handle).table;
    if (table != nullptr && !posted.id.empty() && posted.id != reference.handle)
      refuse_key("id", "the body's `id` is not the one in the path");
    require_same_table(table, posted);
    const Editor::Saved saved = editor_.replace(request.user, reference, posted.spec);
    return check_response(saved.table, saved.check);
  }

  Response remove(const Request& request) {
    editor_.remove(request.user, reference_in(request, version_in(request.body)));
    return {.status = 204};
  }

  Response validate(const Request& request) {
    const std::string wants_html = Query(request, {"html"}).text("html");
    if (!wants_html.empty() && wants_html != "true" && wants_html != "false")
      refuse_key("html", "`html` must be true or false");
    const PostedCheck posted = read_posted_check(request.body);
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace_);
    const auto [table, check] = posted.id.empty()
                                    ? SuiteChecks::Found{&suite->table_named(table_of_new_check(*suite, posted), 400)}
                                    : find_editable(*suite, posted.id);
    require_same_table(table, posted);
    const Result result = try_check(service_, *suite, *table, posted.spec, check);
    JsonWriter json;
    json.begin_object(JsonWriter::Layout::Lines)
        .key("result")
        .raw(trim_unicode(write_result(result, JsonForm::Public)));
    if (wants_html == "true") write_text(json, "html", html_of_trial(result));
    return Response::json(document_of(json.end_object()));
  }

  Response changes(const Request& request) {
    const Query query(request, {"table", "check", "limit", "offset"});
    return list_response(list_check_changes(workspace_, query.text("table"), query.text("check")), query.paging(),
                         write_change);
  }

  Response page_to_add(const Request& request) { return page_to_add_check(request, workspace_); }
  Response page_to_edit(const Request& request) {
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace_);
    const SuiteChecks::Found found = suite->find(request.captures.at("id"));
    editor_.note_shown(request.user, *found.check);
    return page_to_edit_check(request, workspace_, *suite, found);
  }

 private:
  Service& service_;
  const Workspace& workspace_;
  Editor editor_;
};

}  // namespace

void add_editor(Routes& routes, Service& service) {
  const auto api = std::make_shared<EditorApi>(service);
  const auto add = [&](const char* method, const char* pattern, Role role, auto handler) {
    routes.push_back({method, pattern, role, std::bind_front(handler, api)});
  };
  routes.push_back({"GET", "/api/v1/rules", Role::Viewer, EditorApi::rules});
  add("GET", "/api/v1/tables/{name}/columns", Role::Viewer, &EditorApi::columns);
  add("GET", "/api/v1/checks", Role::Viewer, &EditorApi::list);
  add("POST", "/api/v1/checks", Role::Editor, &EditorApi::add);
  add("GET", "/api/v1/checks/changes", Role::Viewer, &EditorApi::changes);
  add("POST", "/api/v1/checks/validate", Role::Editor, &EditorApi::validate);
  add("GET", "/api/v1/checks/{id}", Role::Viewer, &EditorApi::get);
  add("PUT", "/api/v1/checks/{id}", Role::Editor, &EditorApi::replace);
  add("DELETE", "/api/v1/checks/{id}", Role::Editor, &EditorApi::remove);
  add("GET", "/checks/new", Role::Editor, &EditorApi::page_to_add);
  add("GET", "/checks/{id}/edit", Role::Editor, &EditorApi::page_to_edit);
}

}  // namespace sluice::server
