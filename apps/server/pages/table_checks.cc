#include "server/pages/table_checks.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "server/pages/badges.h"
#include "server/pages/parts.h"
#include "suite/table_checks.h"

namespace sluice::server {
namespace {

constexpr size_t kMostChangesShown = 20;

int urgency_of(const JoinedCheck& check) {
  if (check.past == nullptr) return 1;
  switch (check.past->last.status) {
    case Status::Failed:
    case Status::Error:
      return 3;
    case Status::Warned:
    case Status::Quarantined:
    case Status::NoRows:
    case Status::Waived:
      return 2;
    case Status::Passed:
    case Status::Learning:
      return 0;
  }
  unreachable();
}

JoinedCheck with_its_past(ListedCheck listed, const TableOverTime& table, const std::vector<ListedChange>& changes) {
  JoinedCheck check{.handle = listed.handle, .name = listed.name, .listed = std::move(listed)};
  if (!check.listed.value().is_enabled) check.caveat = "Disabled";
  const auto past = std::ranges::find(table.checks, check.handle, &CheckOverTime::handle);
  if (past == table.checks.end()) return check;
  check.past = &*past;
  check.name = past->last.name;
  const auto change = std::ranges::find(changes, check.handle, &ListedChange::handle);
  if (check.caveat.empty() && change != changes.end() && change->happened_at >= table.state.scans.back().started_at)
    check.caveat = "Edited since this result";
  return check;
}

}  // namespace

View JoinedCheck::badge() const { return past ? badge_of(past->last.status) : badge_view("idle", "Not run yet"); }

std::vector<ChartPoint> JoinedCheck::points() const {
  if (past == nullptr) return {};
  std::vector<ChartPoint> points = chart_points_of(past->last.trend);
  for (ChartPoint& point : points) point.link = format("/scans/{}", point.scan);
  return points;
}

View JoinedCheck::chart() const { return past ? chart_view(chart_title_of(past->last.trend), points()) : View(); }

View JoinedCheck::editor_url() const {
  return listed && listed->why_read_only.empty() ? View(url_to_edit_check(handle)) : View();
}

JoinedChecks join_checks(const Workspace& workspace, const TableOverTime& table) {
  JoinedChecks joined;
  bool knows_the_suite = false;
  if (table.state.is_served) {
    CheckListing listing = list_checks(workspace, table.state.key.name);
    knows_the_suite = listing.error.empty();
    joined.changes = list_check_changes(workspace, table.state.key.name);
    for (ListedCheck& listed : listing.checks)
      joined.checks.push_back(with_its_past(std::move(listed), table, joined.changes));
  }
  for (const CheckOverTime& past : table.checks) {
    if (std::ranges::count(joined.checks, &past, &JoinedCheck::past) > 0) continue;
    joined.checks.push_back({.handle = past.handle,
                             .name = past.last.name,
                             .past = &past,
                             .caveat = knows_the_suite && !is_id_of_guard(past.last.id) ? "Not in the suite now" : ""});
  }
  std::ranges::stable_sort(joined.checks, std::greater(), urgency_of);
  return joined;
}

View check_changes_view(const std::vector<ListedChange>& changes) {
  if (changes.empty()) return nullptr;
  View views = View::array();
  for (const ListedChange& change : changes) {
    if (views.size() == kMostChangesShown) break;
    views.push_back({{"who", change.who},
                     {"deed", to_string(change.kind)},
                     {"name", change.name},
                     {"at", moment_view(change.happened_at)},
                     {"before", text_or_null(change.before)},
                     {"after", text_or_null(change.after)}});
  }
  return {{"older", changes.size() - views.size()}, {"changes", views}};
}

}  // namespace sluice::server
