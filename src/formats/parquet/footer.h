// What a scan needs of a Parquet file's footer. Statistics are left out, since several writers get them wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/file.h"
#include "table/source.h"

namespace sluice {

class Thrift;

/// These enumerations have the format's own numbers.
enum class Physical : uint8_t { Boolean, Int32, Int64, Int96, Float, Double, ByteArray, Fixed };
enum class Codec : uint8_t { None, Snappy, Gzip, Lzo, Brotli, HadoopLz4, Zstd, Lz4 };

/// A column as it is stored.
struct Leaf {
  std::string name;
  Physical physical = Physical::Boolean;
  /// The bytes of a Fixed value.
  int width = 0;
  bool is_unsigned = false;
  /// Empty for the rarer types, which are left to the general reader.
  std::optional<Type> type;
  /// The definition level of a value that is not null.
  int defined = 0;
  /// Whether it or a group above it is a list.
  bool repeated = false;
};

/// One leaf's pages in one row group.
struct Chunk {
  uint64_t start = 0;
  uint64_t values = 0;
  /// Of all its pages, before compression.
  uint64_t size = 0;
  Physical physical = Physical::Boolean;
  Codec codec = Codec::None;
  bool encrypted = false;
  bool has_dictionary = false;
  bool lists_bit_packed = false;
};

enum class Calendar : uint8_t { Gregorian, Julian, Unknown };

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

  [[nodiscard]] uint64_t rows_in(size_t group) const { return starts[group + 1] - starts[group]; }

  std::string file_name;
  uint64_t file_size;
  std::vector<Leaf> leaves;
  /// Whether the leaves are the table's columns, with the types that they have here.
  bool plain = true;
  /// For each row group, a chunk for each leaf.
  std::vector<std::vector<Chunk>> groups;
  /// The first row of each row group, and then the number of rows. The footer's own total can be wrong.
  std::vector<uint64_t> starts = {0};
  /// Set for a writer that compressed pages and then marked them as not compressed.
  bool always_compressed = false;
  SparkLabels spark;
};

/// Takes the list of schema elements, and sets `leaves` and `plain`.
void read_schema(Thrift& in, Footer& footer);

/// Whether the Arrow schema that a file carries leaves its 64-bit integers as integers. It alone marks durations.
bool keeps_integers(std::string_view base64, const std::vector<Leaf>& leaves);

}  // namespace sluice
