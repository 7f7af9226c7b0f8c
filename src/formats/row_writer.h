#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/descriptor.h"
#include "table/source.h"

namespace sluice {

/// Writes a new table. Threads encode its rows side by side, and one at a time writes what they made.
class RowWriter {
 public:
  virtual ~RowWriter() = default;
  /// The given rows of a batch. Any thread may call it.
  [[nodiscard]] virtual std::string encode(std::span<const Vector> columns, std::span<const uint32_t> rows) const = 0;
  virtual void write(std::string_view encoded) = 0;
  virtual void finish() = 0;
};

/// Starts a table in one format. `out` and `columns` must outlive the writer.
using OpenRowWriter = std::unique_ptr<RowWriter>(const Descriptor& out, const std::vector<Column>& columns);

/// For the format and the compression that `path` names: CSV, JSON Lines or Parquet. `columns` must outlive it.
std::unique_ptr<RowWriter> row_writer(const std::string& path, const Descriptor& out,
                                      const std::vector<Column>& columns);

}  // namespace sluice
