// What a scan needs of a Parquet file's footer. Statistics are left out, since several writers get them wrong.
//
//   file        "PAR1", row groups, FileMetaData in Thrift, the size of that in 4 bytes, "PAR1"
//   row group   a column chunk for each leaf of the schema; pages.h describes one
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/parquet/parquet_thrift.h"
#include "store/file.h"
#include "value/value.h"

namespace sluice {

/// A column as it is stored: a leaf of the schema's tree.
struct Leaf {
  std::string name;
  PhysicalType physical = PhysicalType::Boolean;
  /// The bytes of a FIXED_LEN_BYTE_ARRAY.
  int type_length = 0;
  bool is_unsigned = false;
  /// Empty for the rarer types, which are left to the general reader.
  std::optional<Type> type;
  /// The definition level of a value that is not null.
  int max_definition_level = 0;
  /// Whether it or a group above it is a list.
  bool repeated = false;
};

/// One leaf's pages in one row group.
struct ColumnChunk {
  uint64_t first_page_offset = 0;
  /// Nulls included.
  uint64_t num_values = 0;
  uint64_t total_uncompressed_size = 0;
  PhysicalType physical = PhysicalType::Boolean;
  CompressionCodec codec = CompressionCodec::Uncompressed;
  bool encrypted = false;
  // By its list of encodings.
  bool has_dictionary = false;
  bool has_bit_packed = false;
};

/// What Spark says of a file that it wrote.
struct SparkLabels {
  std::string version;
  std::string time_zone;
  /// Early versions leave only this.
  bool has_schema = false;
  bool legacy_date_time = false;
  bool legacy_int96 = false;
};

struct Footer {
  /// Throws as fail_damaged() does.
  explicit Footer(const File& file);

  /// The footer's own total can be wrong, so this is that of the row groups.
  [[nodiscard]] uint64_t rows() const { return starts.back(); }
  [[nodiscard]] uint64_t rows_in(size_t group) const { return starts[group + 1] - starts[group]; }

  std::string file_name;
  uint64_t file_size;
  std::vector<Leaf> leaves;
  /// Whether the leaves are the table's columns, with the types that they have here.
  bool leaves_are_columns = true;
  /// For each row group, a chunk for each leaf.
  std::vector<std::vector<ColumnChunk>> groups;
  /// The first row of each row group, and then the number of rows.
  std::vector<uint64_t> starts = {0};
  /// Set for a writer that compressed pages and then marked them as not compressed.
  bool always_compressed = false;
  SparkLabels spark;
};

}  // namespace sluice
