#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "base/spill_pool.h"
#include "formats/parquet/calendar.h"
#include "formats/parquet/cursor.h"
#include "formats/parquet/parquet_file.h"

namespace sluice {

/// One thread's cursors on some columns of a Parquet file, which it moves together from row group to row group.
class RowCursor {
 public:
  RowCursor(const ParquetFile& file, const Resources& resources, Ambiguous ambiguous);

  /// Turns to the columns of a request, before the first row.
  void start(ScanRequest request);
  /// Reads from a row of the file that is after those read so far: at least one row, and at most `most`. Call it within
  /// guarded().
  void read(uint64_t row, size_t most, Batch& batch);

 private:
  void open_group_with(uint64_t row);

  // `i` is a position in the request's columns.
  std::unique_ptr<ColumnCursor> own_cursor(size_t i, size_t leaf);
  std::unique_ptr<ColumnCursor> general_cursor(size_t i);
  [[nodiscard]] std::unique_ptr<ColumnCursor> in_gregorian(size_t i, size_t leaf,
                                                           std::unique_ptr<ColumnCursor> cursor) const;
  /// If a page cursor declines, the general reader takes over for the rest of the row group.
  size_t seek(size_t i, int64_t row_in_group);

  const ParquetFile& file_;
  const Footer& footer_;
  Ambiguous ambiguous_;
  uint64_t memory_share_;
  SpillPool pool_;
  ScanRequest request_;
  std::unique_ptr<Bytes> bytes_;
  std::unique_ptr<GeneralReader::Session> session_;
  std::deque<PageMemory> memories_;
  std::optional<size_t> group_;
  std::vector<std::unique_ptr<ColumnCursor>> cursors_;
};

}  // namespace sluice
