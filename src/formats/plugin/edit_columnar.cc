// write_edited(), for Parquet and Arrow files.
#include <arrow/compute/cast.h>
#include <arrow/ipc/writer.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>

#include <functional>

#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/ipc_file.h"
#include "formats/edit_rows.h"
#include "formats/plugin/entry_points.h"

namespace sluice {
namespace {

using SharedTable = std::shared_ptr<arrow::Table>;

/// A Parquet file a row group at a time, or an Arrow file whole. Nothing that it gives may outlive it.
class ColumnarInput {
 public:
  explicit ColumnarInput(const Table::Part& part) {
    if (part.format == FileFormat::Arrow) {
      schema_ = ipc_.emplace(*part.file, std::vector<int>()).schema();
      return;
    }
    parquet_ = unwrap(parquet::arrow::OpenFile(arrow_input(*part.file), arrow::system_memory_pool()));
    check(parquet_->GetSchema(&schema_));
  }

  [[nodiscard]] const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  [[nodiscard]] int stretches() const { return parquet_ ? parquet_->num_row_groups() : 1; }

  SharedTable read(int stretch) {
    if (parquet_) return unwrap(parquet_->ReadRowGroup(stretch));
    arrow::RecordBatchVector batches;
    while (const auto batch = ipc_.value().read(batches.size())) batches.push_back(batch);
    return unwrap(arrow::Table::FromRecordBatches(schema_, batches));
  }

  SharedTable read_all() { return parquet_ ? unwrap(parquet_->ReadTable()) : read(0); }

  /// Calls `fill` with a function that writes rows to a file like this one.
  void write_like_it(OutputStream& out,
                     const std::function<void(const std::function<void(const arrow::Table&)>&)>& fill) {
    const auto stream = arrow_output(out);
    if (parquet_) {
      const auto writer =
          unwrap(parquet::arrow::FileWriter::Open(*schema_, arrow::system_memory_pool(), stream, properties(),
                                                  parquet::ArrowWriterProperties::Builder().store_schema()->build()));
      fill([&](const arrow::Table& rows) { check(writer->WriteTable(rows)); });
      check(writer->Close());
    } else {
      auto options = arrow::ipc::IpcWriteOptions::Defaults();
      options.unify_dictionaries = true;
      const auto writer = unwrap(ipc_.value().is_stream() ? arrow::ipc::MakeStreamWriter(stream, schema_, options)
                                                          : arrow::ipc::MakeFileWriter(stream, schema_, options));
      fill([&](const arrow::Table& rows) { check(writer->WriteTable(rows)); });
      check(writer->Close());
    }
    check(stream->Close());
  }

 private:
  [[nodiscard]] std::shared_ptr<parquet::WriterProperties> properties() const {
    const auto metadata = parquet_->parquet_reader()->metadata();
    const bool has_a_chunk = metadata->num_row_groups() > 0 && metadata->num_columns() > 0;
    return parquet::WriterProperties::Builder()
        .compression(has_a_chunk ? metadata->RowGroup(0)->ColumnChunk(0)->compression() : parquet::Compression::SNAPPY)
        ->build();
  }

  std::unique_ptr<parquet::arrow::FileReader> parquet_;
  std::optional<IpcFile> ipc_;
  std::shared_ptr<arrow::Schema> schema_;
};

/// Arrow's own words would quote the value, which may be masked.
std::shared_ptr<arrow::ChunkedArray> as_column_of(const arrow::Field& field, const arrow::Table& lender,
                                                  const std::string& name) {
  std::shared_ptr<arrow::ChunkedArray> column = lender.GetColumnByName(field.name());
  if (!column) fail("{} has no column {}", name, quote(field.name()));
  if (!field.nullable() && column->null_count() > 0)
    fail("{} lacks a value of {}, which the table requires", name, quote(field.name()));
  if (column->type()->Equals(field.type())) return column;
  const arrow::Result<arrow::Datum> cast = arrow::compute::Cast(column, field.type());
  if (!cast.ok()) {
    fail("in {}, {} is of the type {}, and cannot be made the table's {} without loss", name, quote(field.name()),
         column->type()->ToString(), field.type()->ToString());
  }
  return cast->chunked_array();
}

class ColumnarEditor {
 public:
  ColumnarEditor(const Table::Part& part, const RowEdits& edits) : input_(part), edits_(edits) {
    if (edits.lender == nullptr) return;
    const SharedTable lent = lender_.emplace(*edits.lender).read_all();
    arrow::ChunkedArrayVector columns;
    for (const auto& field : input_.schema()->fields())
      columns.push_back(as_column_of(*field, *lent, edits.lender->file->name));
    borrowed_ = arrow::Table::Make(input_.schema(), columns, lent->num_rows());
  }

  void write(OutputStream& out, Heartbeat heartbeat) {
    input_.write_like_it(out, [&](const auto& write_rows) {
      const int stretches = edits_.keeps_own_rows ? input_.stretches() : 0;
      for (int stretch = 0; stretch < stretches; ++stretch) {
        add_own(input_.read(stretch));
        // The appended rows join the last, since an Arrow file has one dictionary for all of its rows.
        if (stretch + 1 < stretches) write_rows(*take_pieces());
        heartbeat.beat(first_row_);
      }
      for (const uint64_t row : edits_.appended) add_borrowed(row);
      write_rows(*take_pieces());
    });
  }

 private:
  void add_own(const SharedTable& rows) {
    const uint64_t end = first_row_ + rows->num_rows();
    int64_t start = 0;
    for (auto change = edits_.changed.lower_bound(first_row_); change != edits_.changed.lower_bound(end); ++change) {
      const auto at = static_cast<int64_t>(change->first - first_row_);
      if (at > start) pieces_.push_back(rows->Slice(start, at - start));
      if (change->second) add_borrowed(*change->second);
      start = at + 1;
    }
    pieces_.push_back(rows->Slice(start));
    first_row_ = end;
  }

  void add_borrowed(uint64_t row) { pieces_.push_back(borrowed_->Slice(static_cast<int64_t>(row), 1)); }

  SharedTable take_pieces() {
    if (pieces_.empty()) return unwrap(arrow::Table::MakeEmpty(input_.schema()));
    return unwrap(unwrap(arrow::ConcatenateTables(std::exchange(pieces_, {})))->CombineChunks());
  }

  ColumnarInput input_;
  const RowEdits& edits_;
  std::optional<ColumnarInput> lender_;
  /// The lender's rows, with the file's own schema.
  SharedTable borrowed_;
  std::vector<SharedTable> pieces_;
  uint64_t first_row_ = 0;
};

}  // namespace

void edit_columnar(const Table::Part& part, const RowEdits& edits, OutputStream& out, const Resources& resources) {
  arrow_guarded("cannot copy the rows of " + part.file->name,
                [&] { ColumnarEditor(part, edits).write(out, Heartbeat(resources, "")); });
}

}  // namespace sluice
