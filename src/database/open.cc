#include "database/open.h"

#include <unistd.h>

#include "base/fail.h"
#include "base/text.h"
#include "database/adbc.h"
#include "database/drivers.h"
#include "database/streaming_source.h"

namespace sluice {
namespace {

bool is_postgres(const std::string& location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

/// Any ADBC driver. Nothing is known of its SQL but the standard's quotes, so its rows are streamed.
std::shared_ptr<Source> open_with_driver(const std::string& uri, const std::string& table, const Opening& opening) {
  const Dialect& standard = dialect_named("duckdb");
  const auto session =
      std::make_shared<AdbcSession>(opening.options.driver, uri, hide_passwords(uri), opening.resources);
  const std::string from =
      opening.options.query.empty() ? quoted_table(standard, table) : subquery(opening.options.query);
  // Some drivers learn the types from the first rows, so this cannot ask for none.
  const Owned<ArrowSchema> schema =
      session->query(format("SELECT * FROM {} {} LIMIT 1024", from, kAlias), opening.resources).schema();
  return std::make_shared<StreamingSource>(session, relation_of(standard, from, *schema), opening);
}

}  // namespace

bool is_database(const Whereabouts& where, const ReadOptions& options) {
  return !options.driver.empty() || is_postgres(where.locations[0]) || sqlite_path(where.locations[0], where.base);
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

std::shared_ptr<Source> open_database(const Whereabouts& where, const std::string& name, const Opening& opening) {
  const std::string& uri = where.locations[0];
  const ReadOptions& options = opening.options;
  const std::string& table = options.table.empty() ? name : options.table;
  if (where.locations.size() > 1) fail("{} is a database, so it must be its table's only source", hide_passwords(uri));
  if (!options.table.empty() && !options.query.empty())
    fail("{}: give `table` or `query`, not both", hide_passwords(uri));
  if (table.empty() && options.query.empty())
    fail("{}: say what to check, with --table NAME or --query SQL", hide_passwords(uri));
  if (is_postgres(uri) && (options.driver.empty() || options.driver == "postgresql"))
    return open_postgres(uri, table, opening);
  if (!options.driver.empty()) return open_with_driver(uri, table, opening);
  if (hide_passwords(uri) != uri) fail("{}: a SQLite URL is only a path, as in sqlite:///shop.db", hide_passwords(uri));
  return open_sqlite(*sqlite_path(uri, where.base), table, opening);
}

}  // namespace sluice
