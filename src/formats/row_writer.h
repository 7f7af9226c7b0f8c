#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/output_stream.h"
#include "base/text.h"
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

/// Whether its bytes can be written as text, just as they are.
inline bool is_sound_text(const Value& value) {
  return value.kind == Kind::Cell || (value.kind == Kind::Text && is_utf8(value.text()));
}

/// Starts a table in one format. `out` and `columns` must outlive the writer.
using OpenRowWriter = std::unique_ptr<RowWriter>(OutputStream& out, const std::vector<Column>& columns);

bool has_row_writer(FileFormat format);

/// For the format and the compression that `path` names: CSV, JSON Lines or Parquet. `columns` must outlive it.
std::unique_ptr<RowWriter> row_writer(const std::string& path, OutputStream& out, const std::vector<Column>& columns);

}  // namespace sluice
