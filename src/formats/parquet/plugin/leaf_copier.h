#pragma once

#include <parquet/column_reader.h>
#include <parquet/column_writer.h>

#include <cstdint>
#include <memory>
#include <span>

namespace sluice {

/// Copies one column chunk level by level and value by value, so that both stay exactly as they are.
class LeafCopier {
 public:
  /// One that gets no rows may be null.
  struct Writers {
    parquet::ColumnWriter* good;
    parquet::ColumnWriter* bad;
  };

  virtual ~LeafCopier() = default;
  /// Copies the next rows, each to the writer that its mark picks.
  virtual void copy(std::span<const uint8_t> marks, const Writers& writers) = 0;
};

/// It reads `levels` at a time.
std::unique_ptr<LeafCopier> leaf_copier(const std::shared_ptr<parquet::ColumnReader>& reader, int64_t levels);

/// The texts of a chunk's dictionary, in order. Null if it has none.
std::shared_ptr<arrow::Array> read_categories(parquet::PageReader& pages, arrow::MemoryPool& pool);

/// Makes them the dictionary of a chunk that has no values yet. Readers take a categorical's order from there.
void write_categories(const std::shared_ptr<arrow::Array>& categories, parquet::ColumnWriter& writer);

}  // namespace sluice
