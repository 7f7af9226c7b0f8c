#include "server/pages/waiver_views.h"

#include <algorithm>

#include "history/present.h"
#include "server/pages/badges.h"
#include "server/pages/parts.h"

namespace sluice::server {
namespace {

/// `2027-01-31`.
std::string date_after(int64_t days) {
  const std::string time = history::time_text(history::seconds_on_clock() + days * 86'400);
  return time.substr(0, time.find('T'));
}

bool may_waive(const Workspace& workspace, const std::string& suite, const User& user) {
  return user.may_edit() && workspace.has_suite() && suite == workspace.suite_key();
}

View grant_view(const TableKey& table, const CheckOverTime& check, const std::string& batch) {
  return {{"handle", check.handle},      {"batch", text_or_null(batch)},
          {"table", table.name},         {"env", table.env},
          {"check", check.last.name},    {"counts_rows", check.last.failed_rows.has_value()},
          {"holds", check.last.success}, {"earliest", date_after(1)},
          {"usual", date_after(7)}};
}

}  // namespace

View waiver_view(const Workspace& workspace, const GrantedWaiver& granted, const User& user) {
  const bool is_in_force = granted.state == GrantedWaiver::State::Active;
  const bool is_revoked = granted.state == GrantedWaiver::State::Revoked;
  const bool may_revoke = is_in_force && may_waive(workspace, granted.suite, user);
  return {{"badge", badge_of(granted.state)},
          {"table", table_link_view(workspace, {granted.suite, granted.env, granted.table})},
          {"check", granted.check},
          {"covers", granted.covers},
          {"reason", lines_view(granted.waiver.reason)},
          {"by", granted.waiver.by},
          {"granted", moment_view(granted.granted_at)},
          {"end", moment_view(is_revoked ? granted.revoked_at : granted.waiver.until)},
          {"revoked_by", text_or_null(granted.revoked_by)},
          {"revoke", may_revoke ? View{{"id", granted.waiver.id}, {"check", granted.check}} : View()}};
}

View check_waiver_view(const Workspace& workspace, const TableKey& table, const CheckOverTime& check,
                       const std::string& batch, const std::vector<GrantedWaiver>& in_force, const User& user) {
  const auto waiver_for = [&](const std::string& covered) {
    return std::ranges::find_if(in_force, [&](const GrantedWaiver& each) {
      return TableKey{each.suite, each.env, each.table} == table && each.check == check.last.name &&
             each.batch == covered;
    });
  };
  const auto granted = waiver_for(batch) != in_force.end() ? waiver_for(batch) : waiver_for("");
  return {{"check", check.last.name},
          {"waiver", granted == in_force.end() ? View() : waiver_view(workspace, *granted, user)},
          {"grant", may_waive(workspace, table.suite, user) ? grant_view(table, check, batch) : View()}};
}

}  // namespace sluice::server
