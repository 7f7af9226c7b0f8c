// The providers of databases, and what they share.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "exec/sql/dialect.h"
#include "table/provider.h"

namespace sluice {

class DatabaseProvider : public TableProvider {
 public:
  [[nodiscard]] bool is_database() const final { return true; }

 protected:
  /// The options' `table`, or else the table's own name. It is not used if they have a `query`. Throws Error unless
  /// there is one location, and one thing to read there.
  static std::string table_to_read(const TableOrigin& origin);
};

const TableProvider& postgres_provider();
/// For any table that names an ADBC `driver`.
const TableProvider& driver_provider();
const TableProvider& sqlite_provider();

/// `table` is used if the options have no `query`.
std::shared_ptr<Source> open_postgres(const std::string& uri, const std::string& table,
                                      const OpenRequest& open_request);

/// `schema.name` with each part quoted. A part may be in double quotes already, so that it can hold a dot.
std::string quoted_table(const Dialect& dialect, std::string_view name);

}  // namespace sluice
