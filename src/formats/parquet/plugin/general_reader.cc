// Any Parquet column, through Arrow's reader.
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include "formats/arrow/arrow_columns.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/arrow_pool.h"
#include "formats/parquet/cursor.h"
#include "formats/plugin/entry_points.h"

namespace sluice {
namespace {

constexpr int64_t kMostBatchRows = 8192;
constexpr int64_t kBufferBytes = 1 << 18;

std::unique_ptr<parquet::arrow::FileReader> open_with_arrow(const File& file,
                                                            const std::shared_ptr<parquet::FileMetaData>& metadata,
                                                            int64_t batch_rows, arrow::MemoryPool* pool) {
  parquet::ReaderProperties pages(pool);
  pages.enable_buffered_stream();
  pages.set_buffer_size(kBufferBytes);
  pages.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties arrays(false);
  arrays.set_pre_buffer(false);
  arrays.set_batch_size(batch_rows);
  arrays.set_arrow_extensions_enabled(true);
  // In nanoseconds, the year 9999 would wrap.
  arrays.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  return unwrap(parquet::arrow::FileReader::Make(
      pool, parquet::ParquetFileReader::Open(arrow_input(file, pool), pages, metadata), arrays));
}

void collect_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (!field.is_leaf() && field.children.empty()) throw parquet::ParquetException("a group has no columns");
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) collect_leaves(child, leaves);
}

/// Arrow takes ENUM for bytes, and INT96, which holds instants and has no way to say so, for a local time.
std::shared_ptr<arrow::DataType> meant_type(const parquet::ColumnDescriptor& leaf,
                                            std::shared_ptr<arrow::DataType> read) {
  if (leaf.logical_type()->is_enum() && read->id() == arrow::Type::BINARY) return arrow::utf8();
  if (leaf.physical_type() == parquet::Type::INT96 && read->id() == arrow::Type::TIMESTAMP)
    return arrow::timestamp(static_cast<const arrow::TimestampType&>(*read).unit(), "UTC");
  return read;
}

std::shared_ptr<arrow::Field> meant_field(const parquet::arrow::SchemaField& read,
                                          const parquet::SchemaDescriptor& stored) {
  const auto& type = read.field->type();
  if (read.is_leaf()) return read.field->WithType(meant_type(*stored.Column(read.column_index), type));
  arrow::FieldVector children;
  bool changed = false;
  for (const auto& child : read.children) {
    children.push_back(meant_field(child, stored));
    if (!children.back()->type()->Equals(child.field->type())) changed = true;
  }
  if (!changed) return read.field;
  if (type->id() == arrow::Type::STRUCT) return read.field->WithType(arrow::struct_(children));
  if (type->id() == arrow::Type::LIST) return read.field->WithType(arrow::list(children[0]));
  if (type->id() == arrow::Type::MAP) return read.field->WithType(unwrap(arrow::MapType::Make(children[0])));
  return read.field;
}

/// What a row of these leaves takes once it is decoded, in the row group where that is most.
int64_t bytes_per_row(const parquet::FileMetaData& metadata, const std::vector<int>& leaves) {
  constexpr double kBytesPerValue = 8;
  constexpr int kGroupsSeen = 16;
  double most = 1;
  for (int group = 0; group < metadata.num_row_groups(); group += metadata.num_row_groups() / kGroupsSeen + 1) {
    const auto rows = metadata.RowGroup(group);
    double bytes = 0;
    for (const int leaf : leaves) {
      const auto chunk = rows->ColumnChunk(leaf);
      bytes += static_cast<double>(chunk->total_uncompressed_size()) +
               static_cast<double>(chunk->num_values()) * kBytesPerValue;
    }
    most = std::max(most, bytes / static_cast<double>(std::max<int64_t>(rows->num_rows(), 1)));
  }
  return static_cast<int64_t>(std::min(most, 1e9));
}

class ArrowCursor : public ColumnCursor {
 public:
  ArrowCursor(std::unique_ptr<arrow::RecordBatchReader> batches, const std::shared_ptr<arrow::Field>& meant,
              size_t column, bool needs_values)
      : batches_(std::move(batches)),
        columns_(*export_schema(arrow::Schema({meant}))),
        reader_(columns_, column, needs_values) {}

  size_t seek(int64_t row) override {
    while (row >= end_) {
      const auto batch = unwrap(with_statuses([&] { return batches_->Next(); }));
      if (!batch) throw parquet::ParquetException("a column has fewer rows than its row group");
      start_ = end_;
      end_ += batch->num_rows();
      if (row >= end_) continue;
      // The type that was meant has the same layout, and only the layout is exported.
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
    const auto reader = open_with_arrow(file, nullptr, kMostBatchRows, arrow::system_memory_pool());
    metadata_ = reader->parquet_reader()->metadata();
    leaf_count = metadata_->num_columns();
    arrow::FieldVector meant;
    for (const auto& field : reader->manifest().schema_fields)
      meant.push_back(meant_field(field, *metadata_->schema()));
    const ArrowColumns all(*export_schema(arrow::Schema(meant)));
    columns = all.columns();
    for (size_t column = 0; column < columns.size(); ++column) {
      const std::vector<int>& path = all.path(column);
      const parquet::arrow::SchemaField* field = &reader->manifest().schema_fields.at(path[0]);
      if (path.size() == 1) add_top_field(*field, meant[path[0]], column);
      top_of_column_.push_back(tops_.size() - 1);
      for (size_t level = 1; level < path.size(); ++level) field = &field->children.at(path[level]);
      leaves.push_back(field->is_leaf() ? std::optional<size_t>(field->column_index) : std::nullopt);
    }
  }

  [[nodiscard]] std::unique_ptr<Session> open(SpillPool& pool) const override {
    return std::make_unique<ArrowSession>(*this, pool);
  }

  [[nodiscard]] const std::vector<int>& leaves_read(size_t column) const override { return top_of(column).leaves; }

  [[nodiscard]] uint64_t batch_memory(size_t column) const override {
    // Two batches while one replaces the other, and one of them as text.
    constexpr int64_t kCopies = 8;
    return top_of(column).row_bytes * batch_rows_ * kCopies + kBufferBytes * leaves_read(column).size();
  }

 private:
  /// Arrow reads a column with the whole of its top-level field.
  struct TopField {
    /// Its own column. Those of its children follow.
    size_t column = 0;
    std::shared_ptr<arrow::Field> meant;
    std::vector<int> leaves;
    int64_t row_bytes = 0;
  };

  [[nodiscard]] const TopField& top_of(size_t column) const { return tops_[top_of_column_[column]]; }

  void add_top_field(const parquet::arrow::SchemaField& field, std::shared_ptr<arrow::Field> meant, size_t column) {
    constexpr int64_t kBatchBytes = 1 << 20;
    TopField top{column, std::move(meant)};
    collect_leaves(field, top.leaves);
    top.row_bytes = bytes_per_row(*metadata_, top.leaves);
    batch_rows_ = std::min(batch_rows_, kBatchBytes / top.row_bytes + 1);
    tops_.push_back(std::move(top));
  }

  class ArrowSession : public Session {
   public:
    ArrowSession(const ArrowReader& owner, SpillPool& pool)
        : owner_(owner),
          pool_(pool, owner.file_.size),
          reader_(open_with_arrow(owner.file_, owner.metadata_, owner.batch_rows_, &pool_)) {}

    std::unique_ptr<ColumnCursor> cursor(size_t row_group, size_t column, bool needs_values) override {
      const TopField& top = owner_.top_of(column);
      auto batches = unwrap(reader_->GetRecordBatchReader({static_cast<int>(row_group)}, top.leaves));
      return std::make_unique<ArrowCursor>(std::move(batches), top.meant, column - top.column, needs_values);
    }

   private:
    const ArrowReader& owner_;
    ArrowPool pool_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
  };

  const File& file_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<TopField> tops_;
  std::vector<size_t> top_of_column_;
  int64_t batch_rows_ = kMostBatchRows;
};

}  // namespace

std::unique_ptr<GeneralReader> general_parquet_reader(const File& file) { return std::make_unique<ArrowReader>(file); }

}  // namespace sluice
