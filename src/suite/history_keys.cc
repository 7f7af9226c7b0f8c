#include "suite/history_keys.h"

#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "store/location.h"
#include "suite/variables.h"
#include "value/time.h"

namespace sluice {
namespace {

constexpr Int128 kLongestKeep = Int128{kNanosPerDay} * 365 * 100;

/// `variables` have the suite's defaults.
std::optional<Node> expanded_at_top_level(const Node& root, std::string_view key, const Variables& given) {
  return root.find(key) != nullptr ? expanded_entry(root, key, variables_of_suite(root, given)) : std::nullopt;
}

bool means_none(const std::string& text) {
  const std::string word = lower(text);
  return word == "none" || word == "false" || word == "no" || word == "off" || word == "0";
}

}  // namespace

std::string name_of_suite(const Node& root, const Variables& variables) {
  const std::optional<Node> name = expanded_at_top_level(root, "name", variables);
  if (!name) return "";
  if (trim(name->as_text()).empty()) name->fail("`name` is empty");
  return name->as_text();
}

std::string history_of_suite(const Node& root, const std::string& folder, const Variables& variables) {
  const std::optional<Node> history = expanded_at_top_level(root, "history", variables);
  if (!history) return "";
  const std::string& place = history->as_text();
  if (place.empty() || means_none(place) || lower(place) == "true")
    history->fail("`history` takes a file or a postgresql:// URL; to run without one, give --no-history");
  return place.starts_with('/') || is_url(place) ? place : folder + place;
}

int64_t seconds_to_keep(const Node& node) {
  if (means_none(node.as_text())) return 0;
  const Value span = parse_duration(node.text);
  if (!span.is_fixed_duration() || span.exact < 0 || span.exact > kLongestKeep)
    node.fail(format("`keep_records` must be a time such as 12h or 30d, or `none`, not {}", quote(node.text)));
  return static_cast<int64_t>(span.exact / kNanosPerSecond);
}

std::optional<int64_t> usual_seconds_to_keep(const Node& root, const Variables& variables) {
  const std::optional<Node> keep = expanded_at_top_level(root, "keep_records", variables);
  if (!keep) return std::nullopt;
  return seconds_to_keep(*keep);
}

std::optional<int64_t> seconds_to_keep_of(const std::string& table, const Node& root, const Variables& variables) {
  const Node* tables = root.is_map() ? root.find("tables") : nullptr;
  const Node* keys = tables != nullptr ? tables->find(table) : nullptr;
  const std::optional<Node> keep =
      keys != nullptr ? expanded_entry(*keys, "keep_records", variables_of_suite(root, variables)) : std::nullopt;
  return keep ? seconds_to_keep(*keep) : usual_seconds_to_keep(root, variables);
}

std::vector<std::string> masks_of_table(const Node& keys, const Variables& variables) {
  const std::optional<Node> masked = expanded_entry(keys, "masked", variables);
  return masked && !masked->is_null() ? masked->as_texts() : std::vector<std::string>();
}

}  // namespace sluice
