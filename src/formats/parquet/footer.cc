#include "formats/parquet/footer.h"

#include <algorithm>

#include "base/fail.h"
#include "formats/parquet/pages.h"
#include "formats/parquet/thrift.h"

namespace sluice {
namespace {

std::string footer_bytes(const File& file) {
  const auto bytes = file.open();
  const auto read = [&](uint64_t before_end, size_t size) {
    if (before_end + 4 > file.size) throw CutShort();
    std::string text(size, 0);
    bytes->read_at(file.size - before_end, text.data(), size);
    return text;
  };
  const std::string end = read(8, 8);
  if (end.ends_with("PARE")) fail("{} is encrypted, and Sluice cannot read encrypted Parquet", file.name);
  if (!end.ends_with("PAR1")) fail_damaged("it does not end with Parquet's footer");
  const uint64_t size = load<uint32_t>(end.data());
  return read(size + 8, size);
}

void note_encoding(Encoding encoding, Chunk& chunk) {
  chunk.has_dictionary |= is_coded(encoding);
  chunk.lists_bit_packed |= encoding == Encoding::BitPacked;
}

void read_column_metadata(Thrift& in, Chunk& chunk) {
  int64_t dictionary = 0;
  in.fields({1, 4, 5, 9}, [&](int id) {
    if (id == 1) chunk.physical = static_cast<Physical>(in.count(7));
    if (id == 2) in.items([&] { note_encoding(static_cast<Encoding>(in.integer()), chunk); });
    if (id == 4) chunk.codec = static_cast<Codec>(std::min<int64_t>(in.count(), 255));
    if (id == 5) chunk.values = in.count(INT64_MAX);
    if (id == 6) chunk.size = std::clamp<int64_t>(in.integer(), 0, int64_t{1} << 40);
    if (id == 9) chunk.start = in.count(INT64_MAX);
    if (id == 11) dictionary = in.integer();
  });
  if (dictionary > 0) chunk.start = std::min<uint64_t>(chunk.start, dictionary);
}

void read_row_group(Thrift& in, Footer& footer) {
  std::vector<Chunk>& chunks = footer.groups.emplace_back();
  const auto read_chunk = [&] {
    Chunk& chunk = chunks.emplace_back();
    in.fields({3}, [&](int id) {
      if (id == 3) read_column_metadata(in, chunk);
      if (id == 8) chunk.encrypted = true;
    });
  };
  uint64_t rows = 0;
  in.fields({1, 3}, [&](int id) {
    if (id == 1) in.items(read_chunk);
    if (id == 3) rows = in.count((int64_t{1} << 36) - 1);
  });
  footer.starts.push_back(footer.starts.back() + rows);
}

void read_label(Thrift& in, std::optional<std::string_view>& arrow_schema, SparkLabels& spark) {
  std::string_view key;
  std::string_view value;
  in.fields({1}, [&](int id) {
    if (id == 1) key = in.text();
    if (id == 2) value = in.text();
  });
  if (key == "ARROW:schema" && !arrow_schema) arrow_schema = value;
  if (key == "org.apache.spark.version") spark.version = value;
  if (key == "org.apache.spark.timeZone") spark.time_zone = value;
  spark.has_schema |= key == "org.apache.spark.sql.parquet.row.metadata";
  spark.legacy_date_time |= key == "org.apache.spark.legacyDateTime";
  spark.legacy_int96 |= key == "org.apache.spark.legacyINT96";
}

void require_consistent(const Footer& footer, size_t group) {
  const auto fits = [&](const Leaf& leaf, const Chunk& chunk) {
    return chunk.physical == leaf.physical && (leaf.repeated || chunk.values == footer.rows_in(group));
  };
  if (!std::ranges::equal(footer.leaves, footer.groups[group], fits))
    fail_damaged(format("row group {} and its columns disagree on their types or number of rows", group + 1).c_str());
}

}  // namespace

Footer::Footer(const File& file) : file_name(file.name), file_size(file.size) {
  const std::string bytes = footer_bytes(file);
  std::optional<std::string_view> arrow_schema;
  Thrift in(bytes);
  in.fields({2, 3, 4}, [&](int id) {
    if (id == 2) read_schema(in, *this);
    if (id == 4) in.items([&] { read_row_group(in, *this); });
    if (id == 5) in.items([&] { read_label(in, arrow_schema, spark); });
    if (id == 6) always_compressed = in.text().starts_with("parquet-cpp version 1.");
  });
  for (size_t group = 0; group < groups.size(); ++group) require_consistent(*this, group);
  plain = plain && (!arrow_schema || keeps_integers(*arrow_schema, leaves));
}

}  // namespace sluice
