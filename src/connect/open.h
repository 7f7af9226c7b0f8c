// What a table's settings say of a database, without opening it.
#pragma once

#include <optional>
#include <string>

#include "store/location.h"
#include "table/read_options.h"

namespace sluice {

bool is_database(const TableLocation& where, const ReadOptions& options);

/// The file of a `sqlite:` URL. A relative path starts from `base`.
std::optional<std::string> sqlite_path(const std::string& location, const std::string& base);

/// A user's query, as something to select from.
std::string subquery(const std::string& query);

}  // namespace sluice
