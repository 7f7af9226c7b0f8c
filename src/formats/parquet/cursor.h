// The two ways to read a column of a row group.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/buffer.h"
#include "base/spill_pool.h"
#include "formats/parquet/footer.h"
#include "table/source.h"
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
  PageMemory(SpillPool& pool, size_t text_bytes)
      : batch_bytes(text_bytes), stored(pool), page(pool), dictionary(pool), entries(pool) {}

  /// About the most text that one read() should give, since keys and failed rows copy it.
  size_t batch_bytes;
  /// A page as it is in the file.
  SpillBuffer stored;
  /// The data page and the dictionary page, decompressed.
  SpillBuffer page;
  SpillBuffer dictionary;
  /// The dictionary's items.
  SpillBuffer entries;
  // What a Vector points to.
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
  /// `pool` must outlive it.
  [[nodiscard]] virtual std::unique_ptr<Session> open(SpillPool& pool) const = 0;
  /// The leaves that a cursor on the column reads.
  [[nodiscard]] virtual const std::vector<int>& leaves_read(size_t column) const = 0;
  /// Roughly what such a cursor holds besides their pages.
  [[nodiscard]] virtual uint64_t batch_memory(size_t column) const = 0;

  std::vector<Column> columns;
  /// For each column, its leaf, unless it is a group.
  std::vector<std::optional<size_t>> leaves;
  size_t leaf_count = 0;
};

}  // namespace sluice
