// A Parquet file as a source. Statistics are never trusted, since several writers get them wrong.
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <atomic>

#include "formats/arrow_io.h"
#include "formats/entry_points.h"
#include "formats/parquet/cursor.h"
#include "source/arrow/arrow_columns.h"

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

class ParquetSource : public Source {
 public:
  explicit ParquetSource(std::shared_ptr<const File> file)
      : file_(std::move(file)), context_(file_->name + " is cut off, damaged or not Parquet") {
    guarded(context_, [&] {
      const auto reader = open_with_arrow(*file_, nullptr);
      metadata_ = reader->parquet_reader()->metadata();
      read_schema(*reader);
      count_rows();
    });
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] uint64_t size_hint() const override { return std::max(file_->size, starts_.back() * 16); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return std::make_unique<ParquetScan>(*this, request);
  }

  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override {
    std::vector<Record> by_column(columns_.size());
    for_each_index(resources, columns_.size(), [&](unsigned, size_t column) {
      guarded(context_, [&] {
        Cursors cursors(*this, {.columns = {column}});
        Batch batch;
        for (const uint64_t row : rows) {
          cursors.read(row, 1, batch);
          by_column[column].add("", batch.columns[0].at(0));
        }
      });
    });
    std::vector<Record> records(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      records[i].row = rows[i] + 1;
      for (size_t c = 0; c < columns_.size(); ++c)
        records[i].add(columns_[c].name, by_column[c].fields[i].value, columns_[c].child);
    }
    return records;
  }

 private:
  /// How to get at a column.
  struct Route {
    /// For a page cursor, or -1.
    int leaf = -1;
    size_t top_column = 0;
    std::vector<int> top_leaves;
  };

  /// One thread's cursors on the columns of a request.
  class Cursors {
   public:
    Cursors(const ParquetSource& source, ScanRequest request)
        : source_(source), request_(std::move(request)), bytes_(source.file_->open()) {}

    /// Reads from a row of the file: at least one row, and at most `most`.
    void read(uint64_t row, size_t most, Batch& batch) {
      const auto& starts = source_.starts_;
      if (group_ < 0 || row >= starts[group_ + 1])
        open(static_cast<int>(std::ranges::upper_bound(starts, row) - starts.begin() - 1));
      batch.first_row = row;
      batch.size = most;
      for (const auto& cursor : cursors_) {
        const size_t available = cursor->seek(static_cast<int64_t>(row - starts[group_]));
        if (available > starts[group_ + 1] - row)
          throw parquet::ParquetException("a column has more rows than its row group");
        batch.size = std::min(batch.size, available);
      }
      batch.columns.resize(cursors_.size());
      for (size_t i = 0; i < cursors_.size(); ++i) batch.columns[i] = cursors_[i]->read(batch.size);
    }

   private:
    void open(int group) {
      group_ = group;
      cursors_.clear();
      for (size_t i = 0; i < request_.columns.size(); ++i) {
        const size_t column = request_.columns[i];
        const Route& route = source_.routes_[column];
        if (route.leaf >= 0) {
          cursors_.push_back(page_cursor(*bytes_, *source_.metadata_, group, route.leaf, source_.columns_[column].type,
                                         request_.needs_values_of(i)));
          continue;
        }
        if (!general_) general_ = open_with_arrow(*source_.file_, source_.metadata_);
        cursors_.push_back(arrow_cursor(*general_, group, source_.routes_[route.top_column].top_leaves,
                                        column - route.top_column, request_.needs_values_of(i)));
      }
    }

    const ParquetSource& source_;
    ScanRequest request_;
    std::unique_ptr<Bytes> bytes_;
    std::unique_ptr<parquet::arrow::FileReader> general_;
    int group_ = -1;
    std::vector<std::unique_ptr<ColumnCursor>> cursors_;
  };

  struct ParquetScan : Scan {
    ParquetScan(const ParquetSource& owner, ScanRequest asked) : source(owner), request(std::move(asked)) {
      // A large row group is shared out. Each thread then skips the pages of the others' stretches.
      const uint64_t stretch =
          std::max<uint64_t>(source.starts_.back() / request.resources.threads / 4, 64 * request.resources.batch_rows);
      for (size_t group = 0; group + 1 < source.starts_.size(); ++group) {
        const uint64_t rows = source.starts_[group + 1] - source.starts_[group];
        const uint64_t pieces = std::max<uint64_t>(rows / stretch, 1);
        for (uint64_t piece = 1; piece <= pieces && rows > 0; ++piece)
          bounds.push_back(source.starts_[group] + rows * piece / pieces);
      }
    }
    std::unique_ptr<Reader> reader() override { return std::make_unique<ParquetReader>(*this); }
    void finish() override { source.file_->require_unchanged(); }

    const ParquetSource& source;
    ScanRequest request;
    std::vector<uint64_t> bounds = {0};
    std::atomic<size_t> claimed = 0;
  };

  class ParquetReader : public Reader {
   public:
    explicit ParquetReader(ParquetScan& scan) : scan_(scan), cursors_(scan.source, scan.request) {}

    bool next(Batch& batch) override {
      if (row_ == end_) {
        const size_t stretch = scan_.claimed++;
        if (stretch + 1 >= scan_.bounds.size()) return false;
        row_ = scan_.bounds[stretch];
        end_ = scan_.bounds[stretch + 1];
      }
      guarded(scan_.source.context_,
              [&] { cursors_.read(row_, std::min(end_ - row_, scan_.request.resources.batch_rows), batch); });
      row_ += batch.size;
      return true;
    }

   private:
    ParquetScan& scan_;
    Cursors cursors_;
    uint64_t row_ = 0;
    uint64_t end_ = 0;
  };

  void read_schema(parquet::arrow::FileReader& reader) {
    std::shared_ptr<arrow::Schema> schema;
    check(reader.GetSchema(&schema));
    const ArrowColumns all(*export_schema(*schema));
    columns_ = all.columns();
    routes_.resize(columns_.size());
    for (size_t column = 0, top = 0; column < columns_.size(); ++column) {
      const std::vector<int>& path = all.path(column);
      const parquet::arrow::SchemaField* field = &reader.manifest().schema_fields.at(path[0]);
      if (path.size() == 1) collect_leaves(*field, routes_[top = column].top_leaves);
      for (size_t level = 1; level < path.size(); ++level) field = &field->children.at(path[level]);
      routes_[column].top_column = top;
      if (!field->is_leaf()) continue;
      const parquet::ColumnDescriptor& leaf = *metadata_->schema()->Column(field->column_index);
      // Spark, Hive and Impala keep instants in INT96, which has no way to say so.
      if (leaf.physical_type() == parquet::Type::INT96) columns_[column].type.local = false;
      if (has_page_cursor(leaf, columns_[column].type)) routes_[column].leaf = field->column_index;
    }
  }

  /// From the row groups, checked against their columns. The footer's own total can be wrong.
  void count_rows() {
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      const auto rows = metadata_->RowGroup(group);
      bool consistent = rows->num_rows() >= 0 && rows->num_rows() < int64_t{1} << 36;
      for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) {
        if (metadata_->schema()->Column(leaf)->max_repetition_level() == 0)
          consistent &= rows->ColumnChunk(leaf)->num_values() == rows->num_rows();
      }
      if (!consistent) fail("{}: row group {} and its columns disagree on the number of rows", context_, group + 1);
      starts_.push_back(starts_.back() + rows->num_rows());
    }
  }

  std::shared_ptr<const File> file_;
  std::string context_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<Column> columns_;
  std::vector<Route> routes_;
  /// The first row of each row group, and then the number of rows.
  std::vector<uint64_t> starts_ = {0};
};

}  // namespace

std::unique_ptr<Source> open_parquet(const std::shared_ptr<const File>& file, const Opening& /*opening*/) {
  return std::make_unique<ParquetSource>(file);
}

}  // namespace sluice
