#include "notify/routing.h"

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr size_t kMostNamed = 5;

bool share_any(const std::vector<std::string>& some, const std::vector<std::string>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

bool names_any_of(const Channel& channel, const Audience& audience) {
  return share_any(channel.owners, audience.owners) || share_any(channel.tags, audience.tags);
}

}  // namespace

bool is_for(const Channel& channel, const Change& change) {
  if (change.table.empty()) return true;
  // One that hears of every table is told of the failure itself.
  if (!channel.is_routed()) return !change.is_hold && !change.is_repeat;
  return names_any_of(channel, {change.owners, change.tags});
}

Result part_for(const Channel& channel, Result result) {
  if (!channel.is_routed()) return result;
  for (TableResult& table : result.tables) {
    for (const CheckResult& check : table.checks) {
      if (is_hold_by_other_owner(table, check))
        table.held_back_by.push_back(format("{} of the owner {}", check.name, check.owner));
    }
    std::erase_if(table.checks,
                  [&](const CheckResult& check) { return !names_any_of(channel, audience_of(table, check)); });
  }
  std::erase_if(result.tables, [&](const TableResult& table) { return !names_any_of(channel, audience_of(table)); });
  const bool has_own_gates = !result.tables.empty() && result.tables[0].success.has_value();
  if (has_own_gates && result.error.empty())
    result.success = std::ranges::all_of(result.tables, [](const TableResult& table) { return table.success == true; });
  return result;
}

std::string say_unheard(const std::vector<Channel>& channels, const std::vector<Change>& changes) {
  std::vector<std::string> unheard;
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::Recovered || change.is_hold || change.is_repeat) continue;
    if (std::ranges::any_of(channels, [&](const Channel& channel) { return is_for(channel, change); })) continue;
    const std::string whose = change.owners.empty() ? "no owner" : "owner " + join_words(change.owners);
    const std::string named = format("{} ({})", change.table, whose);
    if (std::ranges::count(unheard, named) == 0) unheard.push_back(named);
  }
  if (unheard.empty()) return "";
  return format("nobody was alerted to {}, since each channel of `notify` is for other owners or tags",
                list_of(unheard, kMostNamed));
}

}  // namespace sluice
