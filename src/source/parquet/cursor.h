// The two ways to read a column of a row group.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/buffer.h"
#include "source/parquet/footer.h"
#include "value/vector.h"

namespace sluice {

/// Moves only forwards. Call it within guarded().
class ColumnCursor {
 public:
  virtual ~ColumnCursor() = default;
  /// Moves to a row of the row group, and tells how many rows, at least one, a read() can give from there.
  virtual size_t seek(int64_t row) = 0;
  /// The next rows. The memory lasts until the next call of either function.
  virtual Vector read(size_t count) = 0;
};

/// What one page cursor after another decodes into. New memory for each would cost more in page faults than decoding.
struct PageMemory {
  Buffer<char> stored;
  Buffer<char> page;
  Buffer<char> dictionary;
  Buffer<char> entries;
  Buffer<char> items;
  Buffer<uint8_t> states;
  Buffer<uint32_t> codes;
};

/// Decodes the pages of a leaf that is in no list. It keeps dictionaries, and skips a page without reading it.
/// Its seek() may throw Declined, as at a decimal of more than 64 bits.
std::unique_ptr<ColumnCursor> page_cursor(Bytes& bytes, const Footer& footer, size_t row_group, size_t leaf,
                                          const Type& type, bool needs_values, PageMemory& memory);

/// Arrow's reader, which knows every column, but takes long to load.
class GeneralReader {
 public:
  /// One thread's open file. It outlives its cursors.
  class Session {
   public:
    virtual ~Session() = default;
    virtual std::unique_ptr<ColumnCursor> cursor(size_t row_group, size_t column, bool needs_values) = 0;
  };

  virtual ~GeneralReader() = default;
  [[nodiscard]] virtual std::unique_ptr<Session> open() const = 0;

  std::vector<Column> columns;
  /// For each column, its leaf, or -1 if it is a group.
  std::vector<int> leaves;
};

}  // namespace sluice
