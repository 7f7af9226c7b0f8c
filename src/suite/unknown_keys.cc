#include "suite/unknown_keys.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/suggest.h"
#include "base/text.h"
#include "suite/settings.h"

namespace sluice {
namespace {

/// Theirs, and ours. Of several for one word, the first that is valid is offered.
constexpr std::pair<std::string_view, std::string_view> kOtherToolsWords[] = {
    {"where", "filter"},
    {"row_condition", "filter"},
    {"severity", "on_fail"},
    {"error_if", "max_failed_rows"},
    {"mostly", "coverage"},
    {"column", "field"},
    {"column", "fields"},
    {"column_name", "field"},
    {"column_name", "fields"},
    {"columns", "fields"},
    {"columns", "field"},
    {"columns", "checks"},
    {"combination_of_columns", "fields"},
    {"group_by_columns", "group_by"},
    {"partition_by", "group_by"},
    {"min_value", "min"},
    {"max_value", "max"},
    {"value_set", "values"},
    {"regex", "pattern"},
    {"lower_bound_column", "from"},
    {"upper_bound_column", "to"},
    {"tests", "checks"},
    {"data_tests", "checks"},
    {"models", "tables"},
    {"sources", "tables"},
    {"relationships", "exists_in"},
    {"expression_is_true", "satisfies"},
    {"accepted_range", "between"},
    {"recency", "freshness"},
    {"unique_combination_of_columns", "unique"},
    {"mutually_exclusive_ranges", "no_overlap"},
    {"sequential_values", "no_gaps"}};

bool has(const std::vector<std::string>& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

/// Empty if none of the names is likely to be meant.
std::string offer_likely_word(std::string_view typed, const std::vector<std::string>& names) {
  for (const auto& [theirs, ours] : kOtherToolsWords) {
    if (theirs == typed && has(names, ours)) return format("; did you mean {}?", quote(ours));
  }
  return offer_near_name(typed, names);
}

std::vector<std::string> keys_of_table() {
  std::vector<std::string> names = {"checks", "use"};
  for (const Setting& setting : all_settings()) names.emplace_back(setting.about.name);
  return names;
}

/// It offers one of those that belong `elsewhere` only if none of `here` is near, and then says where it goes.
[[noreturn]] void refuse_key(const Node& entry, const std::vector<std::string>& here,
                             const std::vector<std::string>& elsewhere, std::string_view home) {
  if (has(elsewhere, entry.key)) entry.fail(format("`{}` belongs {}", entry.key, home));
  std::string offer = offer_likely_word(entry.key, here);
  if (const std::string other = offer_likely_word(entry.key, elsewhere); offer.empty() && !other.empty())
    offer = format("{} That belongs {}", other, home);
  entry.fail(format("unknown key {}{}", quote(entry.key), offer.empty() ? list_choices(here) : offer));
}

}  // namespace

std::string offer_word(std::string_view typed, const std::vector<std::string>& names) {
  const std::string likely = offer_likely_word(typed, names);
  return likely.empty() ? list_choices(names) : likely;
}

void refuse_key_of_table(const Node& entry) {
  if (entry.key == "check_sets")
    entry.fail("`check_sets` defines sets, at the top level; a table lists those that it takes with `use`");
  refuse_key(entry, keys_of_table(), keys_at_top_level(), "at the top level of the suite");
}

void refuse_key_at_top_level(const Node& entry, const std::vector<std::string>& allowed, std::string_view home) {
  refuse_key(entry, allowed, keys_of_table(), home);
}

std::vector<std::string> keys_at_top_level() {
  std::vector<std::string> names = {"tables"};
  for (const Parameter& key : suite_keys()) names.emplace_back(key.name);
  return names;
}

}  // namespace sluice
