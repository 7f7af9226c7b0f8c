// The way in to databases.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "store/locate.h"
#include "table/source.h"

namespace sluice {

bool is_database(const TableLocation& where, const ReadOptions& options);

/// The file of a `sqlite:` URL. A relative path starts from `base`.
std::optional<std::string> sqlite_path(const std::string& location, const std::string& base);

/// A user's query, as something to select from.
std::string subquery(const std::string& query);

/// The options' `query` or `table`, or else the table called `name`.
std::shared_ptr<Source> open_database(const TableLocation& where, const std::string& name,
                                      const OpenRequest& open_request);

}  // namespace sluice
