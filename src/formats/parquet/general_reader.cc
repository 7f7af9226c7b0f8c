// Any Parquet column, through Arrow's reader.
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include "formats/arrow_io.h"
#include "formats/entry_points.h"
#include "source/arrow/arrow_columns.h"
#include "source/parquet/cursor.h"

namespace sluice {
namespace {

std::unique_ptr<parquet::arrow::FileReader> open_with_arrow(const File& file,
                                                            const std::shared_ptr<parquet::FileMetaData>& metadata) {
  parquet::ReaderProperties pages;
  pages.enable_buffered_stream();
  pages.set_buffer_size(1 << 18);
  pages.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties arrays(false);
  arrays.set_pre_buffer(false);
  arrays.set_batch_size(8192);
  arrays.set_arrow_extensions_enabled(true);
  // In nanoseconds, the year 9999 would wrap.
  arrays.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return unwrap(parquet::arrow::FileReader::Make(
      arrow::default_memory_pool(), parquet::ParquetFileReader::Open(arrow_input(file), pages, metadata), arrays));
}

void collect_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (!field.is_leaf() && field.children.empty()) throw parquet::ParquetException("a group has no columns");
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) collect_leaves(child, leaves);
}

class ArrowCursor : public ColumnCursor {
 public:
  ArrowCursor(std::unique_ptr<arrow::RecordBatchReader> batches, size_t column, bool needs_values)
      : batches_(std::move(batches)),
        columns_(*export_schema(*batches_->schema())),
        reader_(columns_, column, needs_values) {}

  size_t seek(int64_t row) override {
    while (row >= end_) {
      const auto batch = unwrap(batches_->Next());
      if (!batch) throw parquet::ParquetException("a column has fewer rows than its row group");
      start_ = std::exchange(end_, end_ + batch->num_rows());
      if (row >= end_) continue;
      batch_ = export_batch(*batch);
      reader_.forget_dictionary();
    }
    row_ = row;
    return end_ - row;
  }

  Vector read(size_t count) override { return reader_.read(*batch_, row_ - start_, count); }

 private:
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  ArrowColumns columns_;
  ArrowColumnReader reader_;
  Owned<ArrowArray> batch_;
  int64_t start_ = 0;
  int64_t row_ = 0;
  int64_t end_ = 0;
};

class ArrowReader : public GeneralReader {
 public:
  explicit ArrowReader(const File& file) : file_(file) {
    const auto reader = open_with_arrow(file, nullptr);
    metadata_ = reader->parquet_reader()->metadata();
    std::shared_ptr<arrow::Schema> schema;
    check(reader->GetSchema(&schema));
    const ArrowColumns all(*export_schema(*schema));
    columns = all.columns();
    routes_.resize(columns.size());
    for (size_t column = 0, top = 0; column < columns.size(); ++column) {
      const std::vector<int>& path = all.path(column);
      const parquet::arrow::SchemaField* field = &reader->manifest().schema_fields.at(path[0]);
      if (path.size() == 1) collect_leaves(*field, routes_[top = column].top_leaves);
      for (size_t level = 1; level < path.size(); ++level) field = &field->children.at(path[level]);
      routes_[column].top_column = top;
      leaves.push_back(field->column_index);
      // INT96 holds instants, and has no way to say so.
      if (field->is_leaf() && metadata_->schema()->Column(field->column_index)->physical_type() == parquet::Type::INT96)
        columns[column].type.local = false;
    }
  }

  [[nodiscard]] std::unique_ptr<Session> open() const override { return std::make_unique<ArrowSession>(*this); }

 private:
  /// Arrow reads a column with the whole of its top-level field.
  struct Route {
    size_t top_column = 0;
    std::vector<int> top_leaves;
  };

  class ArrowSession : public Session {
   public:
    explicit ArrowSession(const ArrowReader& owner)
        : routes_(owner.routes_), reader_(open_with_arrow(owner.file_, owner.metadata_)) {}

    std::unique_ptr<ColumnCursor> cursor(size_t row_group, size_t column, bool needs_values) override {
      const size_t top = routes_[column].top_column;
      return std::make_unique<ArrowCursor>(
          unwrap(reader_->GetRecordBatchReader({static_cast<int>(row_group)}, routes_[top].top_leaves)), column - top,
          needs_values);
    }

   private:
    const std::vector<Route>& routes_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
  };

  const File& file_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<Route> routes_;
};

}  // namespace

std::unique_ptr<GeneralReader> general_parquet_reader(const File& file) { return std::make_unique<ArrowReader>(file); }

}  // namespace sluice
