#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>

#include "formats/arrow_io.h"
#include "formats/parquet/cursor.h"
#include "source/arrow/arrow_columns.h"

namespace sluice {
namespace {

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

}  // namespace

std::unique_ptr<ColumnCursor> arrow_cursor(parquet::arrow::FileReader& file, int row_group,
                                           const std::vector<int>& leaves, size_t column, bool needs_values) {
  return std::make_unique<ArrowCursor>(unwrap(file.GetRecordBatchReader({row_group}, leaves)), column, needs_values);
}

}  // namespace sluice
