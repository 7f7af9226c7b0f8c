// Each kind of database. `table` is used if the options have no `query`.
#pragma once

#include "connect/open.h"
#include "exec/sql/dialect.h"

namespace sluice {

std::shared_ptr<Source> open_postgres(const std::string& uri, const std::string& table,
                                      const OpenRequest& open_request);
std::shared_ptr<Source> open_with_driver(const std::string& uri, const std::string& table,
                                         const OpenRequest& open_request);
std::shared_ptr<Source> open_sqlite(const std::string& path, const std::string& table, const OpenRequest& open_request);

/// `schema.name` with each part quoted. A part may be in double quotes already, so that it can hold a dot.
std::string quoted_table(const Dialect& dialect, std::string_view name);

}  // namespace sluice
