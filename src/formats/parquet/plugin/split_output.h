#pragma once

#include <parquet/file_writer.h>

#include <memory>
#include <optional>
#include <span>

#include "formats/arrow/plugin/pandas_index.h"
#include "formats/split.h"

namespace sluice {

inline constexpr char kArrowSchemaLabel[] = "ARROW:schema";

/// What the two halves of a split take from the file that they come from.
struct SplitModel {
  const parquet::FileMetaData& metadata;
  /// As Arrow reads it, if the file carries a schema of Arrow's. Some types, such as durations, live only there.
  std::shared_ptr<arrow::Schema> schema;
  std::optional<RangeIndex> index;
  std::shared_ptr<parquet::WriterProperties> properties;
};

/// One half of a split: the input's columns, then its index if that must be stored, then for bad rows Sluice's own.
class SplitOutput {
 public:
  /// For the rows with this mark. A schema's nodes belong to one parent, so each half needs a `root` of its own.
  SplitOutput(uint8_t mark, const parquet::schema::GroupNode& root, const SplitModel& model, const Split& split);

  [[nodiscard]] bool takes_any_of(std::span<const uint8_t> marks) const;
  [[nodiscard]] bool has_open_group() const { return group_ != nullptr; }
  void open_group();
  /// Of the open row group. Null if none is.
  [[nodiscard]] parquet::ColumnWriter* column(size_t leaf) const;
  /// Writes the columns that the input lacks, for those of these rows that have its mark.
  void write_own_columns(uint64_t first_row, std::span<const uint8_t> marks) const;
  void close_group();
  void close();

 private:
  [[nodiscard]] std::shared_ptr<parquet::schema::GroupNode> extend(const parquet::schema::GroupNode& root) const;
  [[nodiscard]] std::shared_ptr<const arrow::KeyValueMetadata> labels() const;

  uint8_t mark_;
  const SplitModel& model_;
  const Split& split_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  std::unique_ptr<parquet::ParquetFileWriter> writer_;
  parquet::RowGroupWriter* group_ = nullptr;
};

}  // namespace sluice
