// Anomalies and waivers. Pages and the API both call these. Each throws HttpError for what it cannot find or do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/http/input.h"
#include "server/past/tables.h"
#include "sluice/history.h"

namespace sluice::server {

/// What is not set does not narrow the list.
struct AnomalyFilter {
  std::string table;
  std::optional<std::string> suite;
  std::optional<std::string> env;
  AnomalyQuery query;
};

/// `status`, `table`, `suite`, `env`, `type`, `check`, `assignee`, `q`, `limit` and `offset`.
const std::vector<std::string>& anomaly_filter_keys();
/// An empty value, as a form sends, narrows nothing. `assignee=-` is nobody, and `env=-` no env.
AnomalyFilter anomaly_filter_in(const Query& query, int64_t usual_limit = 100);

AnomalyPage list_anomalies(const Workspace& workspace, const AnomalyFilter& filter);

/// What a list can be narrowed to, each sorted.
struct AnomalyChoices {
  std::vector<std::string> tables;
  /// Of the filter's table, if it has one.
  std::vector<std::string> checks;
  std::vector<std::string> assignees;
  std::vector<std::string> envs;
  /// How many the filter would find under those statuses.
  uint64_t open = 0;
  uint64_t archived = 0;
};
AnomalyChoices anomaly_choices(const Workspace& workspace, const AnomalyFilter& filter);

struct AnomalyDetail {
  /// With its rows and its timeline.
  TrackedAnomaly anomaly;
  /// Each of its failed checks, as its last scan had it. They have no trend.
  std::vector<CheckOverTime> checks;
  /// Those in force for its checks.
  std::vector<GrantedWaiver> waivers;
  /// Whether it is of the served suite, whose checks alone can be waived here.
  bool can_be_waived = false;
};
AnomalyDetail anomaly_numbered(const Workspace& workspace, int64_t id);

/// All of them or none. Returns them as they then are.
std::vector<TrackedAnomaly> triage(const Workspace& workspace, const std::vector<int64_t>& ids,
                                   const TriageRequest& request, const User& user);
std::vector<TrackedAnomaly> undo_triage(const Workspace& workspace, const std::vector<int64_t>& ids, const User& user);

/// Of every suite and env, newest first.
std::vector<GrantedWaiver> list_waivers(const Workspace& workspace, bool with_ended);
/// `table.name` may be empty if only one table has such a check.
GrantedWaiver grant_waiver(const Workspace& workspace, const TableKey& table, const WaiverRequest& request,
                           const User& user);
GrantedWaiver revoke_waiver(const Workspace& workspace, int64_t id, const User& user);

}  // namespace sluice::server
