#include "suite/query_tables.h"

#include <algorithm>
#include <map>

#include "measure/query_text.h"

namespace sluice {
namespace {

std::string table_meant_by(const std::string& written, const std::vector<std::string>& tables) {
  if (std::ranges::count(tables, written) > 0) return written;
  const auto is_alike = [name = lower(written)](const std::string& table) { return lower(table) == name; };
  return std::ranges::count_if(tables, is_alike) == 1 ? *std::ranges::find_if(tables, is_alike) : written;
}

}  // namespace

void name_tables_of_query(Check& check, const std::vector<std::string>& tables) {
  for (Measure& measure : check.claim.measures) {
    auto* query = std::get_if<Query>(&measure.kind);
    if (query == nullptr) continue;
    std::map<std::string, std::string> by_lower_case;
    for (OtherTable& table : query->tables) {
      table.name = table_meant_by(table.name, tables);
      const std::string& first = by_lower_case.emplace(lower(table.name), table.name).first->second;
      if (first != table.name)
        fail("{}a query cannot tell the tables {} and {} apart", check.place, quote(first), quote(table.name));
    }
  }
}

bool is_query_that_reads(const Node& node, const std::string& table) {
  if (!node.is_scalar() || (node.key != "sql" && node.key != "query")) return false;
  try {
    return std::ranges::any_of(read_query(node.text).tables,
                               [&](const QueryText::TableName& read) { return lower(read.name) == lower(table); });
  } catch (const Error&) {
    // Building the check reports it.
    return false;
  }
}

}  // namespace sluice
