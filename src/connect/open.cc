#include "connect/open.h"

#include <unistd.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "connect/drivers.h"
#include "connect/passwords.h"

namespace sluice {
namespace {

bool is_postgres(const std::string& location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

bool is_mistyped_postgres(const std::string& location) {
  const auto starts_so = [lowered = lower(location)](std::string_view start) { return lowered.starts_with(start); };
  constexpr std::string_view kStarts[] = {"postgresql:", "postgres:", "postgresql//", "postgres//"};
  return !is_postgres(location) && std::ranges::any_of(kStarts, starts_so);
}

}  // namespace

bool is_database(const TableLocation& where, const ReadOptions& options) {
  const std::string& location = where.locations[0];
  return !options.driver.empty() || is_postgres(location) || is_mistyped_postgres(location) ||
         sqlite_path(location, where.base);
}

std::optional<std::string> sqlite_path(const std::string& location, const std::string& base) {
  if (!location.starts_with("sqlite://")) return std::nullopt;
  // As in SQLAlchemy, three slashes start a relative path and four an absolute one; but people write either with three.
  std::string path = location.substr(location.starts_with("sqlite:///") ? 10 : 9);
  if (path.starts_with('/')) return path;
  return access((base + path).c_str(), F_OK) != 0 && access(("/" + path).c_str(), F_OK) == 0 ? "/" + path : base + path;
}

std::string subquery(const std::string& query) {
  // The line end closes a comment on the query's last line.
  return format("({}\n)", query.substr(0, query.find_last_not_of("; \t\r\n") + 1));
}

std::string quoted_table(const Dialect& dialect, std::string_view name) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '"' && (quoted ? name.substr(at, 2) != "\"\"" : parts.back().empty())) {
      quoted = !quoted;
    } else if (name[at] == '.' && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += name[quoted && name[at] == '"' ? ++at : at];
    }
  }
  for (std::string& part : parts) part = dialect.quote_name(part);
  return join(parts, ".");
}

std::shared_ptr<Source> open_database(const TableLocation& where, const std::string& name,
                                      const OpenRequest& open_request) {
  const std::string& uri = where.locations[0];
  const ReadOptions& options = open_request.options;
  const std::string& table = options.table.empty() ? name : options.table;
  const std::string shown = without_passwords(uri);
  const bool is_for_postgres = options.driver.empty() || options.driver == "postgresql";
  if (is_for_postgres && is_mistyped_postgres(uri)) fail("{}: a PostgreSQL URL starts with postgresql://", shown);
  if (where.locations.size() > 1) fail("{} is a database, so it must be its table's only source", shown);
  if (!options.table.empty() && !options.query.empty()) fail("{}: give `table` or `query`, not both", shown);
  if (table.empty() && options.query.empty()) fail("{}: say what to check, with --table NAME or --query SQL", shown);
  if (options.driver == "postgresql" || (options.driver.empty() && is_postgres(uri)))
    return open_postgres(uri, table, open_request);
  if (!options.driver.empty()) return open_with_driver(uri, table, open_request);
  if (hide_passwords(uri) != uri) fail("{}: a SQLite URL is only a path, as in sqlite:///shop.db", shown);
  return open_sqlite(*sqlite_path(uri, where.base), table, open_request);
}

}  // namespace sluice
