#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/byte_size.h>

#include <algorithm>

#include "base/memory.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/ipc_file.h"
#include "formats/arrow/plugin/pandas_index.h"
#include "formats/plugin/entry_points.h"
#include "formats/split.h"

namespace sluice {
namespace {

/// The columns of the rows whose mark is `side`. Joining slices works for every type, as Arrow's filter does not.
arrow::ArrayVector select(const arrow::RecordBatch& batch, const std::vector<uint8_t>& marks, uint8_t side) {
  arrow::ArrayVector columns;
  for (const auto& column : batch.columns()) {
    arrow::ArrayVector runs;
    for (auto end = marks.begin(), start = end; (start = std::find(end, marks.end(), side)) != marks.end();) {
      end = std::find(start, marks.end(), side ^ 1);
      runs.push_back(column->Slice(start - marks.begin(), end - start));
    }
    columns.push_back(unwrap(arrow::Concatenate(runs, arrow::system_memory_pool())));
  }
  return columns;
}

void add_columns(arrow::ArrayVector& columns, uint64_t first_row, const std::vector<uint8_t>& bad, const Split& split) {
  arrow::StringBuilder files;
  arrow::Int64Builder rows;
  arrow::StringBuilder checks;
  for (size_t i = 0; i < bad.size(); ++i) {
    if (bad[i] == 0) continue;
    check(files.Append(split.file_name));
    check(rows.Append(static_cast<int64_t>(first_row + i + 1)));
    check(checks.Append(split.failed_checks(first_row + i)));
  }
  columns.insert(columns.end(), {unwrap(files.Finish()), unwrap(rows.Finish()), unwrap(checks.Finish())});
}

std::shared_ptr<arrow::Array> labels_of(const RangeIndex& index, uint64_t first_row, const std::vector<uint8_t>& marks,
                                        uint8_t side) {
  arrow::Int64Builder labels;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] == side) check(labels.Append(index.label_of(first_row + i)));
  }
  return unwrap(labels.Finish());
}

/// A large batch is copied in slices, since a selection holds a copy of its rows, and an array for each run of them.
int64_t slice_rows(const arrow::RecordBatch& batch, const Resources& resources) {
  constexpr int64_t kBytesPerRun = 256;
  const int64_t row_bytes = arrow::util::TotalBufferSize(batch) / std::max<int64_t>(batch.num_rows(), 1) + kBytesPerRun;
  return static_cast<int64_t>(writer_budget(resources) / 2) / row_bytes + 1;
}

}  // namespace

void split_arrow(const File& file, const Split& split) {
  guarded("cannot copy the rows of " + file.name, [&] {
    const uint64_t quota = reader_budget(split.resources);
    IpcFile input(file, {}, quota);
    std::optional<RangeIndex> range = RangeIndex::of(*input.schema());
    if (range && range->rows != IpcFile(file, {}, quota).count_rows()) range.reset();
    if (range && split.on_index) split.on_index(range->column);
    const auto good_schema = range ? range->added_to(*input.schema()) : input.schema();
    const std::array schemas = {good_schema, with_added_columns(*good_schema, split)};
    auto options = arrow::ipc::IpcWriteOptions::Defaults();
    options.emit_dictionary_deltas = !input.is_stream();
    std::array<std::shared_ptr<arrow::io::OutputStream>, 2> streams;
    std::array<std::shared_ptr<arrow::ipc::RecordBatchWriter>, 2> writers;
    const uint8_t first_side = split.good != nullptr ? 0 : 1;
    for (uint8_t side = first_side; side < 2; ++side) {
      streams[side] = arrow_output(side == 0 ? *split.good : *split.bad);
      writers[side] = unwrap(input.is_stream() ? arrow::ipc::MakeStreamWriter(streams[side], schemas[side], options)
                                               : arrow::ipc::MakeFileWriter(streams[side], schemas[side], options));
    }
    Heartbeat heartbeat(split.resources, file.name);
    uint64_t row = 0;
    const auto copy = [&](const arrow::RecordBatch& slice) {
      std::vector<uint8_t> bad(slice.num_rows());
      split.mark_bad(row, bad.size(), bad.data());
      for (uint8_t side = 0; side < 2; ++side) {
        const int64_t rows = std::ranges::count(bad, side);
        if (rows == 0) continue;
        arrow::ArrayVector columns = select(slice, bad, side);
        if (range) columns.push_back(labels_of(*range, row, bad, side));
        if (side == 1) add_columns(columns, row, bad, split);
        check(writers[side]->WriteRecordBatch(*arrow::RecordBatch::Make(schemas[side], rows, columns)));
      }
      row += bad.size();
      heartbeat.beat(row);
    };
    for (uint64_t index = 0; const auto batch = split.good != nullptr ? input.read(index) : nullptr; ++index) {
      const int64_t step = slice_rows(*batch, split.resources);
      for (int64_t start = 0; start < batch->num_rows(); start += step) copy(*batch->Slice(start, step));
    }
    for (uint8_t side = first_side; side < 2; ++side) {
      check(writers[side]->Close());
      check(streams[side]->Close());
    }
  });
}

}  // namespace sluice
