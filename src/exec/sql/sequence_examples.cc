#include "exec/sql/sequence_examples.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

std::vector<std::string> numbered(std::string_view stem, size_t count) {
  std::vector<std::string> names;
  for (size_t i = 0; i < count; ++i) names.push_back(format("{}{}", stem, i + 1));
  return names;
}

std::string aliased(const std::vector<std::string>& items, const std::vector<std::string>& names) {
  std::vector<std::string> list;
  for (size_t i = 0; i < items.size(); ++i) list.push_back(format("{} AS {}", items[i], names[i]));
  return join(list, ", ");
}

}  // namespace

RowsWithNeighbours rows_with_neighbours(const QueriedTable& table, const SequenceSql& sql,
                                        const std::vector<std::string>& items, size_t most) {
  // No column of the table gets past the innermost queries, so these names need no prefix.
  const std::vector<std::string> ours = numbered("ours", items.size());
  const std::vector<std::string> theirs = numbered("theirs", items.size());
  const SequenceSql::Window window = sql.window_among(sql.comparable(), SequenceSql::Ties::ByContent);

  std::string wanted;
  std::string offered;
  std::vector<std::string> matches = {"compared"};
  for (const SequenceSql::Link& link : sql.links(window)) {
    const size_t n = matches.size();
    wanted += format(", {} AS wanted{}", link.wanted, n);
    offered += format(", {} AS offered{}", link.own, n);
    matches.push_back(format("(offered{0} {1} wanted{0})", n, link.may_be_null ? "IS NOT DISTINCT FROM" : "="));
  }
  const std::string content = fill_in(table.dialect().by_content, {column_list(table.relation)});
  const std::string judged =
      format("SELECT {}{}, {} AS fails, {} AS compared, coalesce({}, FALSE) AS unreadable, {} AS place FROM {}",
             aliased(items, ours), wanted, sql.fails("", SequenceSql::Ties::ByContent), sql.comparable(),
             sql.unreadable().empty() ? "FALSE" : sql.unreadable(), sql.first_value(), table.from());
  const std::string failing = format(
      "SELECT *, row_number() OVER (ORDER BY {0}) AS example FROM (SELECT * FROM ({1}) AS {2} WHERE fails "
      "ORDER BY {0} LIMIT {3}) AS {2}",
      "unreadable DESC, place NULLS FIRST", judged, kAlias, most);
  const std::string candidates =
      format("SELECT {}{}, {} AS their_place, {} AS their_content FROM {}{}", aliased(items, theirs), offered,
             sql.first_value(), content, table.from(), where(sql.comparable()));

  RowsWithNeighbours query{.items = ours};
  query.items.insert(query.items.end(), theirs.begin(), theirs.end());
  // Of the rows that match, the first is before the one that fails, which may match too.
  query.rest = format(
      "(SELECT {}, example, CASE WHEN their_content IS NOT NULL THEN 1 END AS has_neighbour, row_number() OVER "
      "(PARTITION BY example ORDER BY their_place NULLS FIRST, their_content) AS choice FROM ({}) AS failing "
      "LEFT JOIN ({}) AS candidates ON {}) AS {} WHERE choice = 1 ORDER BY example",
      join(query.items, ", "), failing, candidates, join(matches, " AND "), kAlias);
  query.items.emplace_back("has_neighbour");
  return query;
}

}  // namespace sluice
