// The anomalies that a filter finds. All that narrows them is in the address.
#include <algorithm>

#include "report/format.h"
#include "server/pages/layout.h"
#include "server/pages/lists.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"

namespace sluice::server {
namespace {

constexpr int64_t kAnomaliesOnAPage = 25;

std::vector<Choice> followed_by(std::vector<Choice> choices, const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    if (!value.empty()) choices.push_back({value, value});
  }
  return choices;
}

/// `open` or `archived` if the statuses are all of that kind, and else `all`.
std::string tab_of(const std::vector<AnomalyStatus>& statuses) {
  for (const char* tab : {"open", "archived"}) {
    const std::vector<AnomalyStatus> its_own = anomaly_statuses_named(tab);
    const auto is_its_own = [&](AnomalyStatus status) { return std::ranges::count(its_own, status) > 0; };
    if (!statuses.empty() && std::ranges::all_of(statuses, is_its_own)) return tab;
  }
  return "all";
}

View selects_view(const Query& query, const AnomalyChoices& choices, const std::string& tab) {
  View selects = View::array();
  const auto add = [&](const char* key, const char* label, std::vector<Choice> options) {
    selects.push_back(select_view(key, label, std::move(options), query.text(key)));
  };
  add("table", "Table", followed_by({{"", "Any"}}, choices.tables));
  add("check", "Check", followed_by({{"", "Any"}}, choices.checks));
  add("type", "Type", {{"", "Any"}, {"record", "Record"}, {"shape", "Shape"}});
  add("status", "Status", with_statuses({{tab, "Any"}}, tab));
  add("assignee", "Assignee", followed_by({{"", "Anyone"}, {"-", "Nobody"}}, choices.assignees));
  const std::vector<Choice> envs = followed_by({{"", "Any"}, {"-", "No env"}}, choices.envs);
  if (envs.size() > 2 || !query.text("env").empty()) add("env", "Env", envs);
  if (!query.text("suite").empty()) add("suite", "Suite", {{"", "Any"}, {"-", "No suite"}});
  return selects;
}

bool is_narrowed(const Query& query, const std::string& tab) {
  const auto narrows = [&](const std::string& key) {
    const bool is_a_filter = key != "limit" && key != "offset" && !(key == "status" && query.text(key) == tab);
    return is_a_filter && !query.text(key).empty();
  };
  return std::ranges::any_of(anomaly_filter_keys(), narrows);
}

}  // namespace

Response anomalies_page(const Request& request, const Service& service) {
  const Workspace& workspace = service.workspace;
  const Query query(request, anomaly_filter_keys());
  AnomalyFilter filter = anomaly_filter_in(query, kAnomaliesOnAPage);
  if (query.text("status").empty()) filter.query.statuses = anomaly_statuses_named("open");
  const std::string tab = tab_of(filter.query.statuses);
  const AnomalyPage found = list_anomalies(workspace, filter);
  const AnomalyChoices choices = anomaly_choices(workspace, filter);

  return page_response(
      request,
      {.title = "Anomalies",
       .section = WebPage::Section::Anomalies,
       .content = "anomalies_page.html",
       .view = {{"tab", tab},
                {"open", {{"url", url_with(request, "status", "")}, {"count", grouped(choices.open)}}},
                {"archived", {{"url", url_with(request, "status", "archived")}, {"count", grouped(choices.archived)}}},
                {"search", query.text("q")},
                {"selects", selects_view(query, choices, tab)},
                {"is_narrowed", is_narrowed(query, tab)},
                {"is_past_the_end", found.total > 0},
                {"warning", text_or_null(found.warning)},
                {"statuses", select_view("status", "Status", with_statuses({{"", "Leave as it is"}}, "all"), "")},
                {"assignees", choices.assignees},
                {"list", anomaly_list_view(workspace, found.items,
                                           {.names_tables = true, .can_select = request.user.may_edit()})},
                {"pager", pager_view(request, {filter.query.limit, filter.query.offset}, found.total)}},
       .scripts = {"anomalies.js"}});
}

}  // namespace sluice::server
