#include "connect/open.h"

#include <string_view>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "connect/providers.h"

namespace sluice {

bool is_database(const TableLocation& where, const ReadOptions& options) {
  return provider_of({.where = where, .options = options}).is_database();
}

std::optional<std::string> sqlite_path(const std::string& location, const std::string& base) {
  constexpr std::string_view kScheme = "sqlite://";
  if (!location.starts_with(kScheme)) return std::nullopt;
  // As in SQLAlchemy, three slashes start a relative path and four an absolute one; but people write either with three.
  std::string path = location.substr(kScheme.size());
  if (path.starts_with('/')) path.erase(0, 1);
  if (path.starts_with('/')) return path;
  const bool is_only_at_root = !os::status_of(base + path) && os::status_of("/" + path);
  return is_only_at_root ? "/" + path : base + path;
}

std::string subquery(const std::string& query) {
  // The line end closes a comment on the query's last line.
  return format("({}\n)", query.substr(0, query.find_last_not_of("; \t\r\n") + 1));
}

}  // namespace sluice
