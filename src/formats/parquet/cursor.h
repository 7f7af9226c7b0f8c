// The two ways to read a column of a row group.
#pragma once

#include <parquet/type_fwd.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "source/file.h"
#include "value/vector.h"

namespace parquet::arrow {
class FileReader;
}

namespace sluice {

/// Moves only forwards. Failures throw what Arrow throws.
class ColumnCursor {
 public:
  virtual ~ColumnCursor() = default;
  /// Moves to a row of the row group, and tells how many rows, at least one, a read() can give from there.
  virtual size_t seek(int64_t row) = 0;
  /// The next rows. The memory lasts until the next call of either function.
  virtual Vector read(size_t count) = 0;
};

/// Whether page_cursor() can read a leaf whose values have this type.
bool has_page_cursor(const parquet::ColumnDescriptor& leaf, const Type& type);

/// Decodes a flat leaf's pages into reused memory. It keeps dictionaries, and skips a page without decompressing it.
std::unique_ptr<ColumnCursor> page_cursor(Bytes& bytes, const parquet::FileMetaData& metadata, int row_group, int leaf,
                                          const Type& type, bool needs_values);

/// Reads any column through Arrow. `leaves` are those of its top-level field, and `column` counts from that field.
std::unique_ptr<ColumnCursor> arrow_cursor(parquet::arrow::FileReader& file, int row_group,
                                           const std::vector<int>& leaves, size_t column, bool needs_values);

}  // namespace sluice
