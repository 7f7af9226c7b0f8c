#include "connect/drivers.h"

#include <vector>

#include "base/fail.h"
#include "base/passwords.h"
#include "base/text.h"

namespace sluice {

std::string DatabaseProvider::table_to_read(const TableOrigin& origin) {
  const ReadOptions& options = origin.options;
  const std::string shown = without_passwords(origin.where.locations[0]);
  if (origin.where.locations.size() > 1) fail("{} is a database, so it must be its table's only source", shown);
  if (!options.table.empty() && !options.query.empty()) fail("{}: give `table` or `query`, not both", shown);
  std::string table = options.table;
  if (table.empty() && origin.named) table = origin.name;
  if (table.empty() && options.query.empty()) fail("{}: say what to check, with --table NAME or --query SQL", shown);
  return table;
}

std::string quoted_table(const Dialect& dialect, std::string_view name) {
  std::vector<std::string> parts(1);
  bool in_quotes = false;
  for (size_t at = 0; at < name.size(); ++at) {
    const char next = name[at];
    const bool is_doubled_quote = in_quotes && name.substr(at).starts_with("\"\"");
    const bool opens_or_closes = next == '"' && (in_quotes || parts.back().empty());
    if (is_doubled_quote) {
      parts.back() += '"';
      ++at;
    } else if (opens_or_closes) {
      in_quotes = !in_quotes;
    } else if (next == '.' && !in_quotes) {
      parts.emplace_back();
    } else {
      parts.back() += next;
    }
  }
  for (std::string& part : parts) part = dialect.quote_name(part);
  return join(parts, ".");
}

}  // namespace sluice
