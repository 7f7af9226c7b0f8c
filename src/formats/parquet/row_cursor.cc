#include "formats/parquet/row_cursor.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/parquet/damage.h"
#include "formats/parquet/verify.h"

namespace sluice {

RowCursor::RowCursor(const ParquetFile& file, const Resources& resources, Ambiguous ambiguous)
    : file_(file),
      footer_(file.footer()),
      ambiguous_(ambiguous),
      memory_share_(reader_share(resources)),
      pool_(memory_share_),
      bytes_(file.file().open()) {}

void RowCursor::start(ScanRequest request) {
  constexpr size_t kLeastTextBytes = 64 << 10;
  request_ = std::move(request);
  group_.reset();
  const size_t count = request_.columns.size();
  while (memories_.size() < count) {
    const size_t text_bytes = std::max<size_t>(memory_share_ / 8 / count, kLeastTextBytes);
    memories_.emplace_back(pool_, text_bytes);
  }
}

void RowCursor::read(uint64_t row, size_t most, Batch& batch) {
  SLUICE_ASSERT(row < footer_.rows());
  if (!group_ || row >= footer_.starts[*group_ + 1]) open_group_with(row);
  const uint64_t row_in_group = row - footer_.starts[*group_];
  const uint64_t rows_left = footer_.rows_in(*group_) - row_in_group;
  batch.first_row = row;
  batch.size = most;
  for (size_t i = 0; i < cursors_.size(); ++i) {
    const size_t available = seek(i, static_cast<int64_t>(row_in_group));
    if (available > rows_left) fail_damaged("a column has more rows than its row group");
    batch.size = std::min(batch.size, available);
  }
  batch.columns.resize(cursors_.size());
  for (size_t i = 0; i < cursors_.size(); ++i) batch.columns[i] = cursors_[i]->read(batch.size);
}

void RowCursor::open_group_with(uint64_t row) {
  group_ = std::ranges::upper_bound(footer_.starts, row) - footer_.starts.begin() - 1;
  cursors_.clear();
  for (size_t i = 0; i < request_.columns.size(); ++i) {
    const std::optional<size_t> leaf = file_.own_leaf(request_.columns[i]);
    cursors_.push_back(leaf ? own_cursor(i, *leaf) : general_cursor(i));
  }
}

std::unique_ptr<ColumnCursor> RowCursor::own_cursor(size_t i, size_t leaf) {
  const Type& type = file_.columns()[request_.columns[i]].type;
  auto cursor = page_cursor(*bytes_, footer_, *group_, leaf, type, request_.needs_values_of(i), memories_[i]);
  return in_gregorian(i, leaf, std::move(cursor));
}

std::unique_ptr<ColumnCursor> RowCursor::general_cursor(size_t i) {
  const GeneralReader& general = file_.general_reader();
  const size_t column = request_.columns[i];
  for (const int leaf : general.leaves_read(column)) require_known_levels(*bytes_, footer_, *group_, leaf);
  if (!session_) session_ = general.open(pool_);
  auto cursor = session_->cursor(*group_, column, request_.needs_values_of(i));
  const std::optional<size_t> leaf = general.leaves[column];
  if (!leaf) return cursor;
  return in_gregorian(i, *leaf, std::move(cursor));
}

std::unique_ptr<ColumnCursor> RowCursor::in_gregorian(size_t i, size_t leaf,
                                                      std::unique_ptr<ColumnCursor> cursor) const {
  if (!request_.needs_values_of(i)) return cursor;
  const Column& column = file_.columns()[request_.columns[i]];
  const Calendar calendar = calendar_of(footer_, column.type, footer_.leaves[leaf].physical);
  if (calendar == Calendar::Gregorian) return cursor;
  return gregorian_cursor(std::move(cursor), calendar, footer_,
                          format("column {} of {}", quote(column.name), footer_.file_name), ambiguous_);
}

size_t RowCursor::seek(size_t i, int64_t row_in_group) {
  try {
    return cursors_[i]->seek(row_in_group);
  } catch (const Declined&) {
    cursors_[i] = general_cursor(i);
    return cursors_[i]->seek(row_in_group);
  }
}

}  // namespace sluice
