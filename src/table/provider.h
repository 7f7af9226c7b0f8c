// What stands between a table's `source` and its parts. The providers are listed in connect/providers.cc.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/locate.h"
#include "table/table.h"

namespace sluice {

/// What the suite or the caller says of where a table's rows are.
struct TableOrigin {
  const TableLocation& where;
  const ReadOptions& options;
  std::string name;
  /// Whether the user chose `name`, which may then be that of a table in a database.
  bool named = false;
  /// Data that the caller gave in place of a `source`.
  std::shared_ptr<Source> frame;
};

/// One kind of source. It has no state, so any thread may call it.
class TableProvider {
 public:
  virtual ~TableProvider() = default;

  /// Whether it is the one to open this table, if no provider before it in the list is. Only a table with a frame may
  /// have no location.
  [[nodiscard]] virtual bool claims(const TableOrigin& origin) const = 0;
  /// The table's files with their fingerprints, none of them opened as a table. Nothing if its rows are not in files.
  /// Their names hide the values of `masked` partition folders.
  [[nodiscard]] virtual std::optional<FileListing> list(const TableOrigin& /*origin*/,
                                                        const std::vector<std::string>& /*masked*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::unique_ptr<Table> open(const TableOrigin& origin,
                                                    const OpenRequest& open_request) const = 0;
  /// Whether the location is a database's, in which `table` or `query` chooses the rows.
  [[nodiscard]] virtual bool is_database() const { return false; }
};

}  // namespace sluice
