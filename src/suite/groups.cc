#include "suite/groups.h"

#include <utility>

#include "expr/word_reading.h"
#include "measure/grouping.h"

namespace sluice {
namespace {

ColumnOfTable read_column_of_table(const std::string& text, const Node& node) {
  const std::optional<ColumnOfTable> named = column_of_table_in(text);
  if (!named)
    node.fail(format("`groups_from` must name a table and its column, as in countries.code, not {}", quote(text)));
  return *named;
}

OtherTable table_that_lists(const Node& node, const std::vector<ExprPtr>& own_keys) {
  const std::vector<std::string> texts = node.as_texts();
  if (texts.size() != own_keys.size()) node.fail("`groups_from` must name as many columns as `group_by` does");
  OtherTable other;
  for (const std::string& text : texts) {
    const ColumnOfTable named = read_column_of_table(text, node);
    if (!other.name.empty() && named.table != other.name)
      node.fail("the columns of `groups_from` must be of one table");
    other.name = named.table;
    // As a missing value, `NA` would list no group.
    other.keys.push_back(with_words(column(named.column), WordReading::Text));
  }
  return other;
}

/// Rows clash only within a group.
void keep_groups_apart(const std::vector<ExprPtr>& keys, Measure& measure) {
  auto* uniqueness = std::get_if<Uniqueness>(&measure.kind);
  if (uniqueness == nullptr) return;
  uniqueness->keys.insert(uniqueness->keys.begin(), keys.begin(), keys.end());
  uniqueness->group_parts = keys.size();
}

}  // namespace

std::optional<ColumnOfTable> column_of_table_in(const std::string& text) {
  const bool is_quoted = text.starts_with('"');
  const size_t end = is_quoted ? text.find("\".", 1) : text.find('.');
  const size_t start_of_table = is_quoted ? 1 : 0;
  if (end == std::string::npos || end == start_of_table || end + start_of_table + 1 == text.size()) return std::nullopt;
  return ColumnOfTable{text.substr(start_of_table, end - start_of_table), text.substr(end + start_of_table + 1)};
}

void add_groups(const Arguments& arguments, Claim& claim) {
  const Node* listed_in = arguments.find("groups_from");
  if (arguments.find("group_by") == nullptr && listed_in != nullptr) listed_in->fail("`groups_from` needs `group_by`");
  if (arguments.find("group_by") == nullptr || !claim.group_by.empty()) return;
  claim.group_by = arguments.fields("group_by");
  Grouping grouping;
  // Smaller groups fall short sooner, so `NA` is one of its own.
  for (const std::string& field : claim.group_by) grouping.keys.push_back(with_words(column(field), WordReading::Text));
  if (listed_in != nullptr) {
    grouping.other = table_that_lists(*listed_in, grouping.keys);
    grouping.statistic_of_other = &count_statistic();
    grouping.other_lists_groups = true;
  }

  // A second scan cannot be asked for group by group.
  std::vector<Measure> measures = std::exchange(claim.measures, {});
  for (Measure& further : std::exchange(claim.further_measures, {})) measures.push_back(std::move(further));
  claim.needs_further_measures = nullptr;
  for (Measure& measure : measures) keep_groups_apart(arguments.group_keys(), measure);
  grouping.alongside.assign(measures.begin() + 1, measures.end());
  measures[0].grouping = std::make_shared<Grouping>(std::move(grouping));
  claim.measures = {measures[0]};
  // An empty table has no group to fall short, so it must keep its guard.
  claim.fewest_rows.reset();
}

}  // namespace sluice
