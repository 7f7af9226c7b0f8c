#include "suite/table_checks.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "suite/check_id.h"
#include "suite/enabled.h"
#include "suite/shared_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr std::string_view kIdOfGuard = "added ";

bool may_take_over_guard(const Node& item) {
  return item.find("row_count") != nullptr || item.find("well_formed") != nullptr || item.text == "well_formed";
}

/// A count of some of the rows, or one that is only capped, says nothing about whether there must be any.
bool says_if_it_may_be_empty(const Check& check) { return check.claim.fewest_rows && !check.filter; }

bool closes_gate(const Check& check, bool strict) { return check.on_fail != OnFail::Warn || strict; }

bool refuses_an_empty_table(const Check& check, bool strict) {
  return says_if_it_may_be_empty(check) && check.claim.fewest_rows > 0U && closes_gate(check, strict);
}

bool says_if_it_may_be_malformed(const Check& check) { return check.spec.rule == "well_formed"; }

Check guard(CheckSpec spec) {
  spec.id = std::string(kIdOfGuard) + spec.rule;
  Check check = build_check(std::move(spec), {});
  check.added = true;
  return check;
}

/// For a table that is only looked in, whose own checks are not run. Those that would refuse it as malformed stay, with
/// their tolerance.
std::vector<Check> own_guards_among(std::vector<Check> checks, bool strict) {
  std::vector<Check> guards;
  for (Check& check : checks) {
    if (!says_if_it_may_be_malformed(check) || !closes_gate(check, strict)) continue;
    // Nothing is set aside from such a table.
    check.on_fail = OnFail::Fail;
    check.added = true;
    guards.push_back(std::move(check));
  }
  return guards;
}

/// `monitor(row_count)`, or `monitor(missing_share, median of amount) by partner`.
std::string name_of_monitor(const Claim& claim) {
  std::vector<std::string> figures;
  for (const Watch::Subject& subject : claim.watch.value().subjects) figures.push_back(subject.of);
  return format("monitor({}{}){}", join(figures, ", "), claim.fields.empty() ? "" : " of " + claim.fields[0],
                claim.group_by.empty() ? "" : " by " + list_of(claim.group_by, 25));
}

std::string default_name(const Check& check) {
  if (check.claim.watch) return name_of_monitor(check.claim);
  const bool lists_fields = !check.claim.fields.empty() && !check.claim.is_about_columns;
  const std::string fields = lists_fields ? format("({})", list_of(check.claim.fields, 25)) : "";
  const std::string groups = check.claim.group_by.empty() ? "" : " by " + list_of(check.claim.group_by, 25);
  return check.spec.rule + fields + groups;
}

CheckSpec with_values(Node item, const Variables& variables) {
  expand_variables(item, variables);
  return read_check(item);
}

std::vector<const Node*> items_to_read(const TableEntry& entry) {
  std::vector<const Node*> items;
  if (const Node* checks = entry.keys.find("checks")) {
    require_list_of_checks(*checks);
    for (const Node& item : checks->children) {
      // All that matters of a table that is only looked in is whether it has its own say on being empty or malformed.
      if (entry.selected || may_take_over_guard(item)) items.push_back(&item);
    }
  }
  return items;
}

}  // namespace

CheckList::CheckList(const TableEntry& entry, const std::vector<std::string>& extra, const Variables& variables) {
  const std::vector<const Node*> items = items_to_read(entry);
  std::vector<CheckSpec> all;
  // A rule with no arguments may itself come from a variable.
  for (const Node* item : items) all.push_back(item->is_scalar() ? with_values(*item, variables) : read_check(*item));
  if (entry.selected) {
    if (std::optional<Node> span = expanded_entry(entry.keys, kExpectEvery, variables))
      all.push_back(CheckSpec(std::string(kExpectEvery)).add("span", std::move(*span)));
    for (const std::string& text : extra) all.push_back(read_check(parse_yaml(text, "")));
  }
  // With those that are not enabled, so that a check's id does not depend on whether its twin is.
  assign_ids(all);
  for (size_t i = 0; i < all.size(); ++i) {
    if (!is_enabled(all[i].arguments, variables)) {
      disabled_.push_back(mention_of_disabled(all[i]));
      continue;
    }
    const bool has_variables = i < items.size() && may_hold_variables(*items[i]);
    expanded_.push_back(has_variables ? std::optional(with_values(*items[i], variables)) : std::nullopt);
    written_.push_back(std::move(all[i]));
  }
}

Check CheckList::build(size_t position, const Zone& zone, const std::vector<std::string>& masked) const {
  if (!expanded_[position]) return build_check(written_[position], zone, masked);
  Check check = build_check(*expanded_[position], zone, masked);
  check.spec = written_[position];
  return check;
}

bool is_id_of_guard(std::string_view id) { return id.starts_with(kIdOfGuard); }

void add_guards(TableSpec& table, bool strict) {
  bool guards_emptiness = std::ranges::none_of(table.checks, says_if_it_may_be_empty);
  const bool guards_form = std::ranges::none_of(table.checks, says_if_it_may_be_malformed);
  if (!table.selected) {
    for (const Check& check : table.checks) guards_emptiness |= refuses_an_empty_table(check, strict);
    table.checks = own_guards_among(std::move(table.checks), strict);
  }
  if (guards_emptiness) table.checks.push_back(guard(CheckSpec("row_count").add("min", "1")));
  if (guards_form) table.checks.push_back(guard(CheckSpec("well_formed")));
}

void name_checks(TableSpec& table) {
  std::set<std::string> taken;
  for (const Check& check : table.checks) {
    if (check.name.empty()) continue;
    if (taken.contains(check.name)) fail("{}two checks of {} are named {}", check.place, table.name, quote(check.name));
    taken.insert(check.name);
  }
  // The last number that each default name was given.
  std::map<std::string, int> numbers;
  for (Check& check : table.checks) {
    if (!check.name.empty()) continue;
    const std::string plain = default_name(check);
    check.name = plain;
    while (taken.contains(check.name)) {
      int& number = numbers.try_emplace(plain, 1).first->second;
      ++number;
      check.name = format("{} #{}", plain, number);
    }
    taken.insert(check.name);
  }
}

}  // namespace sluice
