#include "formats/parquet/footer.h"

#include <algorithm>

#include "base/fail.h"
#include "formats/parquet/schema.h"
#include "formats/parquet/thrift.h"

namespace sluice {
namespace {

constexpr std::string_view kMagic = "PAR1";
constexpr std::string_view kEncryptedMagic = "PARE";
/// The footer's size, and the magic.
constexpr size_t kTailBytes = sizeof(uint32_t) + kMagic.size();

constexpr int64_t kMostRowsInGroup = (int64_t{1} << 36) - 1;
/// A size only feeds estimates, whose sums must not overflow.
constexpr int64_t kLargestChunk = int64_t{1} << 40;

std::string footer_bytes(const File& file) {
  const auto bytes = file.open();
  const auto read = [&](uint64_t before_end, size_t size) {
    if (kMagic.size() + before_end > file.size) throw CutShort();
    std::string text(size, 0);
    bytes->read_at(file.size - before_end, text.data(), size);
    return text;
  };
  const std::string tail = read(kTailBytes, kTailBytes);
  if (tail.ends_with(kEncryptedMagic)) fail("{} is encrypted, and Sluice cannot read encrypted Parquet", file.name);
  if (!tail.ends_with(kMagic)) fail_damaged("it does not end with Parquet's footer");
  const uint64_t size = load<uint32_t>(tail.data());
  return read(size + kTailBytes, size);
}

void read_encodings(ThriftReader& in, ColumnChunk& chunk) {
  in.read_list([&] {
    const auto encoding = static_cast<Encoding>(in.read_integer());
    if (is_dictionary_encoding(encoding)) chunk.has_dictionary = true;
    if (encoding == Encoding::BitPacked) chunk.has_bit_packed = true;
  });
}

void read_column_meta_data(ThriftReader& in, ColumnChunk& chunk) {
  using namespace thrift_id::column_meta_data;
  int64_t total_uncompressed_size = 0;
  int64_t data_page_offset = 0;
  int64_t dictionary_page_offset = 0;
  in.read_struct({kType, kCodec, kNumValues, kDataPageOffset}, [&](int id) {
    if (id == kType) chunk.physical = static_cast<PhysicalType>(in.read_count(kLastPhysicalType));
    if (id == kEncodings) read_encodings(in, chunk);
    if (id == kCodec) chunk.codec = static_cast<CompressionCodec>(in.read_count());
    if (id == kNumValues) chunk.num_values = in.read_count(INT64_MAX);
    if (id == kTotalUncompressedSize) total_uncompressed_size = in.read_integer();
    if (id == kDataPageOffset) data_page_offset = in.read_count(INT64_MAX);
    if (id == kDictionaryPageOffset) dictionary_page_offset = in.read_integer();
  });
  chunk.total_uncompressed_size = std::clamp<int64_t>(total_uncompressed_size, 0, kLargestChunk);
  // Some writers give 0 for a dictionary page that is not there.
  const bool starts_with_dictionary = dictionary_page_offset > 0 && dictionary_page_offset < data_page_offset;
  chunk.first_page_offset = starts_with_dictionary ? dictionary_page_offset : data_page_offset;
}

ColumnChunk read_column_chunk(ThriftReader& in) {
  using namespace thrift_id::column_chunk;
  ColumnChunk chunk;
  in.read_struct({kMetaData}, [&](int id) {
    if (id == kMetaData) read_column_meta_data(in, chunk);
    if (id == kCryptoMetadata) chunk.encrypted = true;
  });
  return chunk;
}

void read_row_group(ThriftReader& in, Footer& footer) {
  using namespace thrift_id::row_group;
  std::vector<ColumnChunk>& chunks = footer.groups.emplace_back();
  uint64_t num_rows = 0;
  in.read_struct({kColumns, kNumRows}, [&](int id) {
    if (id == kColumns) in.read_list([&] { chunks.push_back(read_column_chunk(in)); });
    if (id == kNumRows) num_rows = in.read_count(kMostRowsInGroup);
  });
  footer.starts.push_back(footer.rows() + num_rows);
}

struct KeyValue {
  std::string_view key;
  std::string_view value;
};

KeyValue read_key_value(ThriftReader& in) {
  using namespace thrift_id::key_value;
  KeyValue label;
  in.read_struct({kKey}, [&](int id) {
    if (id == kKey) label.key = in.read_binary();
    if (id == kValue) label.value = in.read_binary();
  });
  return label;
}

SparkLabels spark_labels(const std::vector<KeyValue>& labels) {
  SparkLabels spark;
  for (const auto& [key, value] : labels) {
    if (key == "org.apache.spark.version") spark.version = value;
    if (key == "org.apache.spark.timeZone") spark.time_zone = value;
    if (key == "org.apache.spark.sql.parquet.row.metadata") spark.has_schema = true;
    if (key == "org.apache.spark.legacyDateTime") spark.legacy_date_time = true;
    if (key == "org.apache.spark.legacyINT96") spark.legacy_int96 = true;
  }
  return spark;
}

void require_consistent(const Footer& footer, size_t group) {
  const auto fits = [&](const Leaf& leaf, const ColumnChunk& chunk) {
    return chunk.physical == leaf.physical && (leaf.repeated || chunk.num_values == footer.rows_in(group));
  };
  if (!std::ranges::equal(footer.leaves, footer.groups[group], fits))
    fail_damaged(format("row group {} and its columns disagree on their types or number of rows", group + 1).c_str());
}

}  // namespace

Footer::Footer(const File& file) : file_name(file.name), file_size(file.size) {
  using namespace thrift_id::file_meta_data;
  const std::string bytes = footer_bytes(file);
  std::vector<KeyValue> labels;
  ThriftReader in(bytes);
  in.read_struct({kSchema, kNumRows, kRowGroups}, [&](int id) {
    if (id == kSchema) read_schema(in, *this);
    if (id == kRowGroups) in.read_list([&] { read_row_group(in, *this); });
    if (id == kKeyValueMetadata) in.read_list([&] { labels.push_back(read_key_value(in)); });
    if (id == kCreatedBy) always_compressed = in.read_binary().starts_with("parquet-cpp version 1.");
  });
  for (size_t group = 0; group < groups.size(); ++group) require_consistent(*this, group);
  spark = spark_labels(labels);
  const auto arrow_schema = std::ranges::find(labels, std::string_view("ARROW:schema"), &KeyValue::key);
  if (leaves_are_columns && arrow_schema != labels.end())
    leaves_are_columns = keeps_integers(arrow_schema->value, leaves);
}

}  // namespace sluice
