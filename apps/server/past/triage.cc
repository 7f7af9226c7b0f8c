#include "server/past/triage.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "history/anomalies.h"
#include "history/anomaly_search.h"
#include "history/check_words.h"
#include "history/last_check.h"
#include "history/refusal.h"
#include "history/timeline.h"
#include "history/waivers.h"
#include "server/past/known_tables.h"

namespace sluice::server {
namespace {

using history::Lineage;

constexpr size_t kLongestSearch = 200;

/// Unset for an empty value, and empty for `-`.
std::optional<std::string> name_or_none(const Query& query, const std::string& key) {
  const std::string text = query.text(key);
  if (text.empty()) return std::nullopt;
  return text == "-" ? "" : text;
}

std::vector<AnomalyStatus> statuses_in(const std::string& words) {
  std::vector<AnomalyStatus> statuses;
  if (words.empty()) return statuses;
  for (const std::string& word : split(words, ','))
    std::ranges::copy(word_for("status", trim(word), anomaly_statuses_named), std::back_inserter(statuses));
  return statuses;
}

std::optional<Anomaly::Type> type_in(const std::string& word) {
  if (word.empty()) return std::nullopt;
  return word_for("type", word, anomaly_type_named);
}

void require_known(const std::string& key, const std::optional<std::string>& wanted,
                   std::string history::LineageKey::* part, const std::string& served,
                   const std::vector<Lineage>& lineages) {
  if (!wanted || wanted->empty() || wanted == served) return;
  std::vector<std::string> known;
  for (const Lineage& lineage : lineages) known.push_back(lineage.key.*part);
  if (std::ranges::count(known, *wanted) == 0)
    throw HttpError(404, format("the history has no {} called {}", key, quote(*wanted)), key);
}

/// An empty list for a mistyped table would be taken for good news.
std::vector<Lineage> lineages_of(const Workspace& workspace, const history::Database& database,
                                 const AnomalyFilter& filter) {
  std::vector<Lineage> lineages = history::all_lineages(database);
  require_known("suite", filter.suite, &history::LineageKey::suite, workspace.suite_key(), lineages);
  require_known("env", filter.env, &history::LineageKey::env, workspace.options().env, lineages);
  std::erase_if(lineages, [&](const Lineage& lineage) {
    return filter.suite.value_or(lineage.key.suite) != lineage.key.suite ||
           filter.env.value_or(lineage.key.env) != lineage.key.env ||
           (!filter.table.empty() && lineage.name != filter.table);
  });
  if (!lineages.empty() || filter.table.empty()) return lineages;
  const KnownTable table =
      known_table(workspace, database, table_key(workspace, filter.table, filter.suite, filter.env));
  if (table.lineage) lineages.push_back(*table.lineage);
  return lineages;
}

std::vector<std::string> sorted(const std::set<std::string>& names) {
  std::vector<std::string> list(names.begin(), names.end());
  std::erase(list, "");
  return list;
}

/// Calls `change` once for each.
template <typename Change>
std::vector<TrackedAnomaly> change_each(const Workspace& workspace, const std::vector<int64_t>& ids, const User& user,
                                        Change change) {
  return workspace.write(user.name, [&](const Visit& visit) {
    return history::change_anomalies(visit.database, ids, {}, visit.reader, [&](int64_t id) { change(visit, id); });
  });
}

std::vector<GrantedWaiver> waivers_of_every_env(const Visit& visit, bool with_ended) {
  std::vector<GrantedWaiver> waivers;
  for (const history::Row& row :
       visit.database("SELECT DISTINCT env FROM lineages WHERE id IN (SELECT lineage FROM waivers)")) {
    std::ranges::move(history::list_waivers(visit.database, {.env = row.text(0)}, with_ended, visit.reader),
                      std::back_inserter(waivers));
  }
  std::ranges::sort(waivers, std::greater(), [](const GrantedWaiver& each) { return each.waiver.id; });
  return waivers;
}

/// A waiver opens a gate, and this service's tokens are only for its own suite.
void require_served(const Workspace& workspace, const std::string& suite) {
  if (!workspace.has_suite() || suite != workspace.suite_key())
    throw HttpError(403, "a check is waived only through the service of its own suite");
}

}  // namespace

const std::vector<std::string>& anomaly_filter_keys() {
  static const std::vector<std::string> keys = {"status", "table",    "suite", "env",   "type",
                                                "check",  "assignee", "q",     "limit", "offset"};
  return keys;
}

AnomalyFilter anomaly_filter_in(const Query& query, int64_t usual_limit) {
  const Paging paging = query.paging(usual_limit);
  if (count_code_points(query.text("q")) > kLongestSearch)
    refuse_key("q", format("`q` is longer than {} characters", kLongestSearch));
  return {.table = query.text("table"),
          .suite = name_or_none(query, "suite"),
          .env = name_or_none(query, "env"),
          .query = {.statuses = statuses_in(query.text("status")),
                    .limit = paging.limit,
                    .offset = paging.offset,
                    .type = type_in(query.text("type")),
                    .check = query.text("check"),
                    .assignee = name_or_none(query, "assignee"),
                    .search = query.text("q")}};
}

AnomalyPage list_anomalies(const Workspace& workspace, const AnomalyFilter& filter) {
  return workspace.read([&](const Visit& visit) {
    return history::anomalies_of(visit.database, lineages_of(workspace, visit.database, filter), filter.query,
                                 visit.reader);
  });
}

AnomalyChoices anomaly_choices(const Workspace& workspace, const AnomalyFilter& filter) {
  return workspace.read([&](const Visit& visit) {
    const history::Database& database = visit.database;
    std::set<std::string> tables;
    std::set<std::string> envs;
    for (const history::Row& row : database("SELECT name, env FROM lineages")) {
      tables.insert(row.text(0));
      envs.insert(row.text(1));
    }
    const std::vector<Lineage> lineages = lineages_of(workspace, database, filter);
    std::set<std::string> checks;
    for (const history::Row& row : database("SELECT lineage, name FROM check_words")) {
      if (std::ranges::count(lineages, row.number(0), &Lineage::id) > 0) checks.insert(row.text(1));
    }
    std::set<std::string> assignees;
    for (const history::Row& row : database("SELECT DISTINCT assignee FROM anomaly_groups"))
      assignees.insert(row.text(0));
    const auto count_of = [&](std::string_view statuses) {
      AnomalyQuery query = filter.query;
      query.statuses = anomaly_statuses_named(statuses);
      query.limit = 0;
      return history::find_anomalies(database, lineages, query).total;
    };
    return AnomalyChoices{sorted(tables), sorted(checks),   sorted(assignees),
                          sorted(envs),   count_of("open"), count_of("archived")};
  });
}

AnomalyDetail anomaly_numbered(const Workspace& workspace, int64_t id) {
  return workspace.read([&](const Visit& visit) {
    const history::Database& database = visit.database;
    AnomalyDetail detail{.anomaly = history::anomalies_numbered(database, {id}, {}, visit.reader).at(0)};
    TrackedAnomaly& anomaly = detail.anomaly;
    anomaly.timeline = history::timeline_of(database, id);
    detail.can_be_waived = workspace.has_suite() && anomaly.suite == workspace.suite_key();
    const auto is_failed = [&](const std::string& check) {
      return std::ranges::count(anomaly.failed_checks, check, &FailedCheck::check) > 0;
    };
    const Lineage lineage =
        history::lineage_numbered(database, database.number("SELECT lineage FROM anomalies WHERE id = ?1", id));
    const std::shared_ptr<const Result> result =
        history::shared_result(database, lineage, anomaly.last_scan, visit.reader);
    if (result && !result->tables.empty()) {
      for (const CheckResult& check : result->tables[0].checks) {
        if (is_failed(check.name))
          detail.checks.push_back({workspace.check_handle(lineage.key.table, check.id), check});
      }
    }
    detail.waivers = history::waivers_of_table(database, lineage, false, visit.reader);
    std::erase_if(detail.waivers, [&](const GrantedWaiver& waiver) {
      return !is_failed(waiver.check) || (!waiver.batch.empty() && waiver.batch != anomaly.batch);
    });
    return detail;
  });
}

std::vector<TrackedAnomaly> triage(const Workspace& workspace, const std::vector<int64_t>& ids,
                                   const TriageRequest& request, const User& user) {
  return change_each(workspace, ids, user, [&](const Visit& visit, int64_t id) {
    history::add_event(visit.database, id, history::event_of(request), visit.reader.present);
  });
}

std::vector<TrackedAnomaly> undo_triage(const Workspace& workspace, const std::vector<int64_t>& ids, const User& user) {
  return change_each(workspace, ids, user, [](const Visit& visit, int64_t id) {
    history::undo_last_change(visit.database, id, visit.reader.present);
  });
}

std::vector<GrantedWaiver> list_waivers(const Workspace& workspace, bool with_ended) {
  return workspace.read([&](const Visit& visit) { return waivers_of_every_env(visit, with_ended); });
}

GrantedWaiver grant_waiver(const Workspace& workspace, const TableKey& table, const WaiverRequest& request,
                           const User& user) {
  require_served(workspace, table.suite);
  return workspace.write(user.name, [&](const Visit& visit) {
    history::Scope scope{.env = table.env, .suite = table.suite};
    if (!table.name.empty()) {
      const KnownTable known = known_table(workspace, visit.database, table);
      scope.table = known.lineage ? known.lineage->name : table.name;
    }
    // Whether the next scan is waived would tell on which side of `up_to` the figure lies.
    const CheckResult check =
        history::last_result_of_check(visit.database, scope, request.check, visit.reader, request.batch).check;
    if (!request.up_to.empty() && check.observed && check.observed->kind == Cell::Kind::Masked)
      throw HttpError(403, "this check's figure is masked, so only `sluice waive` can set a limit on it", "up_to");
    return history::grant_waiver(visit.database, scope, request, visit.reader);
  });
}

GrantedWaiver revoke_waiver(const Workspace& workspace, int64_t id, const User& user) {
  return workspace.write(user.name, [&](const Visit& visit) {
    const std::vector<GrantedWaiver> all = waivers_of_every_env(visit, true);
    const auto waiver = std::ranges::find(all, id, [](const GrantedWaiver& each) { return each.waiver.id; });
    if (waiver == all.end()) throw HttpError(404, format("there is no waiver {}", id), "id");
    require_served(workspace, waiver->suite);
    if (waiver->state != GrantedWaiver::State::Active)
      throw HttpError(409, format("waiver {} has ended already", id), "id");
    return history::revoke_waiver_numbered(visit.database, {.env = waiver->env, .suite = waiver->suite}, id,
                                           visit.reader);
  });
}

}  // namespace sluice::server
