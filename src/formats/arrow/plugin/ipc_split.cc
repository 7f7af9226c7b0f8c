// Splits an Arrow file or stream so that its schema and its values stay exactly as they are.
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/memory.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/ipc_file.h"
#include "formats/arrow/plugin/pandas_index.h"
#include "formats/plugin/entry_points.h"
#include "formats/split.h"

namespace sluice {
namespace {

using Marks = std::vector<uint8_t>;

/// The rows that have this mark. Joining slices works for every type, as Arrow's filter does not.
std::shared_ptr<arrow::Array> select(const arrow::Array& column, const Marks& marks, uint8_t mark) {
  arrow::ArrayVector runs;
  auto start = std::find(marks.begin(), marks.end(), mark);
  while (start != marks.end()) {
    const auto end = std::find_if(start, marks.end(), [mark](uint8_t next) { return next != mark; });
    runs.push_back(column.Slice(start - marks.begin(), end - start));
    start = std::find(end, marks.end(), mark);
  }
  return unwrap(arrow::Concatenate(runs, arrow::system_memory_pool()));
}

void add_columns(arrow::ArrayVector& columns, uint64_t first_row, const Marks& marks, const BadRows& bad_rows) {
  arrow::StringBuilder files;
  arrow::Int64Builder rows;
  arrow::StringBuilder checks;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] != kBadRow) continue;
    check(files.Append(bad_rows.file_name()));
    check(rows.Append(BadRows::row_number(first_row + i)));
    check(checks.Append(bad_rows.failed_checks(first_row + i)));
  }
  columns.insert(columns.end(), {unwrap(files.Finish()), unwrap(rows.Finish()), unwrap(checks.Finish())});
}

std::shared_ptr<arrow::Array> labels_of(const RangeIndex& index, uint64_t first_row, const Marks& marks, uint8_t mark) {
  arrow::Int64Builder labels;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] == mark) check(labels.Append(index.label_of(first_row + i)));
  }
  return unwrap(labels.Finish());
}

/// A large batch is copied in slices, since a selection holds a copy of its rows, and an array for each run of them.
int64_t slice_rows(const arrow::RecordBatch& batch, const Resources& resources) {
  constexpr int64_t kBytesPerRun = 256;
  const int64_t row_bytes = arrow::util::TotalBufferSize(batch) / std::max<int64_t>(batch.num_rows(), 1) + kBytesPerRun;
  return static_cast<int64_t>(writer_budget(resources) / 2) / row_bytes + 1;
}

/// The file of the rows with one mark: the input's columns, then its index if that must be stored, then for bad rows
/// Sluice's own.
class Half {
 public:
  Half(uint8_t mark, OutputStream& out, const IpcFile& input, const std::optional<RangeIndex>& index,
       const BadRows& bad_rows)
      : mark_(mark), index_(index), bad_rows_(bad_rows), schema_(input.schema()), stream_(arrow_output(out)) {
    if (index_) schema_ = index_->added_to(*schema_);
    if (mark_ == kBadRow) schema_ = with_added_columns(*schema_, bad_rows_.added());
    auto options = arrow::ipc::IpcWriteOptions::Defaults();
    options.emit_dictionary_deltas = !input.is_stream();
    writer_ = unwrap(input.is_stream() ? arrow::ipc::MakeStreamWriter(stream_, schema_, options)
                                       : arrow::ipc::MakeFileWriter(stream_, schema_, options));
  }

  void take_its_rows(const arrow::RecordBatch& slice, uint64_t first_row, const Marks& marks) {
    const int64_t rows = std::ranges::count(marks, mark_);
    if (rows == 0) return;
    arrow::ArrayVector columns;
    for (const auto& column : slice.columns()) columns.push_back(select(*column, marks, mark_));
    if (index_) columns.push_back(labels_of(*index_, first_row, marks, mark_));
    if (mark_ == kBadRow) add_columns(columns, first_row, marks, bad_rows_);
    check(writer_->WriteRecordBatch(*arrow::RecordBatch::Make(schema_, rows, columns)));
  }

  void close() {
    check(writer_->Close());
    check(stream_->Close());
  }

 private:
  uint8_t mark_;
  const std::optional<RangeIndex>& index_;
  const BadRows& bad_rows_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
};

void copy_rows(IpcFile& input, Half& good, Half& bad, const Split& split, Heartbeat heartbeat) {
  uint64_t row = 0;
  for (uint64_t number = 0;; ++number) {
    const auto batch = input.read(number);
    if (!batch) return;
    const int64_t step = slice_rows(*batch, split.resources);
    for (int64_t start = 0; start < batch->num_rows(); start += step) {
      const auto slice = batch->Slice(start, step);
      Marks marks(slice->num_rows());
      split.bad_rows.mark(row, marks.size(), marks.data());
      good.take_its_rows(*slice, row, marks);
      bad.take_its_rows(*slice, row, marks);
      row += marks.size();
      heartbeat.beat(row);
    }
  }
}

}  // namespace

void split_arrow(const File& file, const Split& split) {
  guarded("cannot copy the rows of " + file.name, [&] {
    const uint64_t quota = reader_budget(split.resources);
    IpcFile input(file, {}, quota);
    std::optional<RangeIndex> index = RangeIndex::of(*input.schema());
    if (index && index->rows != IpcFile(file, {}, quota).count_rows()) index.reset();
    if (index && split.on_index) split.on_index(index->column);
    Half bad(kBadRow, split.bad, input, index, split.bad_rows);
    if (split.good != nullptr) {
      Half good(kGoodRow, *split.good, input, index, split.bad_rows);
      copy_rows(input, good, bad, split, Heartbeat(split.resources, file.name));
      good.close();
    }
    bad.close();
  });
}

}  // namespace sluice
