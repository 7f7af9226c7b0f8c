#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/encoding.h>
#include <parquet/metadata.h>

#include <cstring>
#include <ranges>

#include "base/vectorised.h"
#include "formats/arrow_io.h"
#include "formats/parquet/cursor.h"
#include "formats/parquet/page_stream.h"
#include "formats/parquet/snappy.h"

namespace sluice {
namespace {

SLUICE_VECTORISED uint32_t largest(const uint32_t* codes, size_t count) {
  uint32_t most = 0;
  for (size_t i = 0; i < count; ++i) most = std::max(most, codes[i]);
  return most;
}

/// Whether run-length encoded levels, of up to eight bits, start with a run of `count` times `level`.
bool starts_with_run(std::span<const uint8_t> levels, int16_t level, int64_t count) {
  int64_t header = 0;
  for (size_t i = 0; i < 5 && i + 1 < levels.size(); ++i) {
    header |= int64_t{levels[i] & 127} << (7 * i);
    if (levels[i] < 128) return header % 2 == 0 && header / 2 >= count && levels[i + 1] == level;
  }
  return false;
}

/// Moves `dense` items apart so that each lies at its row.
template <typename T>
void spread(T* items, const uint8_t* states, size_t count, size_t dense) {
  // Runs are quick to move only if they are long. A missing row may hold any other row's item.
  if ((count - dense) * 16 > count) {
    for (size_t row = count; row-- > 0 && dense > 0; count = row)
      items[row] = items[(dense -= states[row] == kPresent ? 1 : 0) - states[row]];
  }
  if (dense == 0) std::fill_n(items, count, T{});
  while (dense > 0 && dense < count) {
    const size_t run_start = static_cast<const uint8_t*>(memrchr(states, kMissing, count)) - states + 1;
    const size_t run = count - run_start;
    dense -= run;
    if (run > 0) std::memmove(items + run_start, items + dense, run * sizeof(T));
    count = run_start - 1;
    items[count] = T{};
    if (dense == 0) std::fill_n(items, count, T{});
  }
}

template <typename DType, typename Item>
class PageCursor : public ColumnCursor {
 public:
  PageCursor(Bytes& bytes, const parquet::FileMetaData& metadata, int row_group, int leaf, const Type& type,
             bool needs_values)
      : leaf_(*metadata.schema()->Column(leaf)),
        type_(type),
        only_presence_(!needs_values),
        needs_values_(needs_values || type.kind == Kind::Float || type.kind == Kind::Text) {
    const auto chunk = metadata.RowGroup(row_group)->ColumnChunk(leaf);
    int64_t start = chunk->data_page_offset();
    if (chunk->has_dictionary_page() && chunk->dictionary_page_offset() > 0)
      start = std::min(start, chunk->dictionary_page_offset());
    if (chunk->crypto_metadata()) fail_damaged("a column is encrypted");
    stream_ = std::make_shared<PageStream>(bytes, start);
    parquet::ReaderProperties properties;
    properties.set_page_checksum_verification(true);
    const bool always_compressed =
        metadata.writer_version().VersionLt(parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
    snappy_ = chunk->compression() == parquet::Compression::SNAPPY && !always_compressed;
    pages_ = parquet::PageReader::Open(stream_, chunk->num_values(),
                                       snappy_ ? parquet::Compression::UNCOMPRESSED : chunk->compression(), properties,
                                       leaf_, always_compressed);
    pages_->set_data_page_filter([this](const parquet::DataPageStats& page) {
      if (page_end_ + page.num_values > row_) return false;
      page_end_ += page.num_values;
      return stream_->skip_next = true;
    });
  }

  size_t seek(int64_t row) override {
    if (row >= page_end_) {
      row_ = row;
      next_page();
    }
    while (row_ < row) read(std::min<int64_t>(row - row_, 4096));
    return page_end_ - row_;
  }

  Vector read(size_t count) override {
    row_ += static_cast<int64_t>(count);
    const size_t dense = read_levels(count);
    const uint8_t* states = dense < count ? states_.data() : nullptr;
    if (!needs_values_ || (only_presence_ && (dense == 0 || (coded_ && !odd_entries_))))
      return placeholder(count, states, unused_);
    if (!coded_ || dense == 0) {
      Item* items = items_.room(count);
      if (dense > 0) decode(*decoder_, items, dense);
      if (only_presence_ && !any_odd(items, dense)) return placeholder(count, states, unused_);
      spread(items, states, count, dense);
      return {type_, kLayout, items, states};
    }
    uint32_t* __restrict codes = codes_.room(count);
    if (indices_->DecodeIndices(static_cast<int>(dense), reinterpret_cast<int32_t*>(codes)) != static_cast<int>(dense))
      fail_damaged("a page is cut short");
    const auto entries = static_cast<uint32_t>(entries_.size());
    if (largest(codes, dense) >= entries) fail_damaged("a dictionary index is out of range");
    spread(codes, states, count, dense);
    return {type_, kLayout, entries_.data(), states, codes, entries, dictionary_id_};
  }

 private:
  using Stored = typename DType::c_type;
  static constexpr Layout kLayout = std::is_same_v<Item, int64_t>  ? Layout::Integers
                                    : std::is_same_v<Item, double> ? Layout::Floats
                                                                   : Layout::Texts;

  static bool any_odd(const Item* items, size_t count) {
    if constexpr (kLayout == Layout::Floats) return any_nan(items, count);
    return std::find(items, items + count, Item{}) != items + count;
  }

  void decode(parquet::TypedDecoder<DType>& decoder, Item* __restrict items, size_t count) {
    Stored* stored = nullptr;
    if constexpr (std::is_same_v<Stored, Item>) {
      stored = items;
    } else {
      stored = stored_.room(count);
    }
    if (decoder.Decode(stored, static_cast<int>(count)) != static_cast<int>(count)) fail_damaged("a page is cut short");
    if constexpr (std::is_same_v<Stored, parquet::ByteArray>) {
      for (size_t i = 0; i < count; ++i) items[i] = {reinterpret_cast<const char*>(stored[i].ptr), stored[i].len};
    } else if constexpr (std::is_same_v<Stored, int32_t>) {
      const int64_t kept_bits = leaf_.sort_order() == parquet::SortOrder::UNSIGNED ? UINT32_MAX : int64_t{-1};
      for (size_t i = 0; i < count; ++i) items[i] = stored[i] & kept_bits;
    } else if constexpr (!std::is_same_v<Stored, Item>) {
      std::copy_n(stored, count, items);
    }
  }

  /// Fills the states if some rows are null. Returns how many are not.
  size_t read_levels(size_t count) {
    const int16_t defined = leaf_.max_definition_level();
    if (defined == 0 || all_defined_) return count;
    int16_t* __restrict levels = levels_.room(count);
    if (level_decoder_.Decode(static_cast<int>(count), levels) != static_cast<int>(count))
      fail_damaged("a page is cut short");
    uint8_t* __restrict states = states_.room(count);
    for (size_t i = 0; i < count; ++i) states[i] = levels[i] != defined ? kMissing : kPresent;
    return count_bytes(states, count, kPresent);
  }

  /// Some of a page's bytes as they were before compression. With `wanted`, perhaps only that many of them.
  std::span<const uint8_t> unpack(std::span<const uint8_t> stored, Buffer<uint8_t>& room,
                                  size_t wanted = SIZE_MAX) const {
    if (!snappy_ || stored.empty()) return stored;
    const std::string_view block(reinterpret_cast<const char*>(stored.data()), stored.size());
    const auto size = snappy_size(block);
    if (!size || *size > INT32_MAX ||
        !snappy_decompress(block, wanted, reinterpret_cast<char*>(room.room(*size + kSnappySlack))))
      fail_damaged("a page cannot be decompressed");
    return {room.data(), std::min(*size, wanted)};
  }

  void read_dictionary(const parquet::DictionaryPage& page) {
    const auto bytes = unpack({page.data(), static_cast<size_t>(page.size())}, dictionary_bytes_);
    if (page.num_values() < 0 || page.num_values() > std::ssize(bytes) * 8)
      fail_damaged("a dictionary's size is out of range");
    // The entries point into it, and the page's own buffer is reused.
    if (!snappy_) std::ranges::copy(bytes, dictionary_bytes_.room(bytes.size()));
    const auto plain = parquet::MakeTypedDecoder<DType>(parquet::Encoding::PLAIN, &leaf_);
    plain->SetData(page.num_values(), dictionary_bytes_.data(), static_cast<int>(bytes.size()));
    entries_.resize(page.num_values());
    decode(*plain, entries_.data(), entries_.size());
    odd_entries_ = only_presence_ && any_odd(entries_.data(), entries_.size());
    indices_ = parquet::MakeDictDecoder<DType>(&leaf_);
    dictionary_id_ = new_dictionary_id();
  }

  /// Returns the bytes of the page's values, if those are needed.
  std::span<const uint8_t> start_levels(const parquet::DataPage& page) {
    std::span<const uint8_t> bytes(page.data(), page.size());
    const int16_t defined = leaf_.max_definition_level();
    if (page.type() == parquet::PageType::DATA_PAGE_V2) {
      const auto& v2 = static_cast<const parquet::DataPageV2&>(page);
      const int64_t level_bytes = int64_t{v2.repetition_levels_byte_length()} + v2.definition_levels_byte_length();
      if (std::min(v2.repetition_levels_byte_length(), v2.definition_levels_byte_length()) < 0 ||
          level_bytes > page.size())
        fail_damaged("a page is cut short");
      if (defined > 0)
        level_decoder_.SetDataV2(v2.definition_levels_byte_length(), defined, page.num_values(),
                                 page.data() + v2.repetition_levels_byte_length());
      all_defined_ =
          defined > 0 && starts_with_run(bytes.first(level_bytes).subspan(v2.repetition_levels_byte_length()), defined,
                                         page.num_values());
      return v2.is_compressed() && needs_values_ ? unpack(bytes.subspan(level_bytes), page_bytes_)
                                                 : bytes.subspan(level_bytes);
    }
    const auto encoding = static_cast<const parquet::DataPageV1&>(page).definition_level_encoding();
    size_t wanted = SIZE_MAX;
    if (!needs_values_ && encoding == parquet::Encoding::RLE) {
      // The levels come first, after their size.
      uint32_t level_bytes = 0;
      std::ranges::copy(unpack(bytes, page_bytes_, 4) | std::views::take(4), reinterpret_cast<uint8_t*>(&level_bytes));
      wanted = size_t{4} + level_bytes;
    }
    bytes = unpack(bytes, page_bytes_, defined > 0 || needs_values_ ? wanted : 0);
    if (defined == 0) return bytes;
    const int used =
        level_decoder_.SetData(encoding, defined, page.num_values(), bytes.data(), static_cast<int>(bytes.size()));
    all_defined_ =
        encoding == parquet::Encoding::RLE && starts_with_run(bytes.first(used).subspan(4), defined, page.num_values());
    return bytes.subspan(used);
  }

  /// Loads the page that holds `row_`, and moves back to its start.
  void next_page() {
    for (;;) {
      page_ = pages_->NextPage();
      if (!page_) fail_damaged("a column has fewer rows than its row group");
      if (page_->type() == parquet::PageType::DATA_PAGE || page_->type() == parquet::PageType::DATA_PAGE_V2) break;
      if (page_->type() == parquet::PageType::DICTIONARY_PAGE && needs_values_)
        read_dictionary(static_cast<const parquet::DictionaryPage&>(*page_));
    }
    const auto& page = static_cast<const parquet::DataPage&>(*page_);
    row_ = std::exchange(page_end_, page_end_ + page.num_values());
    const auto bytes = start_levels(page);
    if (!needs_values_) return;
    coded_ =
        page.encoding() == parquet::Encoding::RLE_DICTIONARY || page.encoding() == parquet::Encoding::PLAIN_DICTIONARY;
    if (coded_ && !indices_) fail_damaged("a page's dictionary is missing");
    if (!coded_ && (!decoder_ || decoder_->encoding() != page.encoding()))
      decoder_ = parquet::MakeTypedDecoder<DType>(page.encoding(), &leaf_);
    parquet::TypedDecoder<DType>& values = coded_ ? *indices_ : *decoder_;
    values.SetData(page.num_values(), bytes.data(), static_cast<int>(bytes.size()));
  }

  const parquet::ColumnDescriptor& leaf_;
  Type type_;
  /// Then floats and texts are still looked at, for NaN and the empty string.
  bool only_presence_;
  bool needs_values_;
  std::shared_ptr<PageStream> stream_;
  std::unique_ptr<parquet::PageReader> pages_;
  std::shared_ptr<parquet::Page> page_;
  int64_t row_ = 0;
  int64_t page_end_ = 0;

  parquet::LevelDecoder level_decoder_;
  /// Whether this page's levels are one run that says so.
  bool all_defined_ = false;
  std::unique_ptr<parquet::TypedDecoder<DType>> decoder_;
  std::unique_ptr<parquet::DictDecoder<DType>> indices_;
  bool coded_ = false;
  bool snappy_ = false;
  Buffer<uint8_t> page_bytes_;
  Buffer<uint8_t> dictionary_bytes_;
  std::vector<Item> entries_;
  bool odd_entries_ = false;
  uint64_t dictionary_id_ = 0;

  Buffer<int16_t> levels_;
  Buffer<uint8_t> states_;
  Buffer<Stored> stored_;
  Buffer<Item> items_;
  Buffer<uint32_t> codes_;
  Buffer<char> unused_;
};

/// The unit in which the values are stored, which the Arrow schema kept in the file may not be.
Type stored_type(const parquet::ColumnDescriptor& leaf, Type type) {
  const parquet::LogicalType& logical = *leaf.logical_type();
  if (logical.is_timestamp())
    type.scale = static_cast<int16_t>(3 * static_cast<const parquet::TimestampLogicalType&>(logical).time_unit());
  if (logical.is_time())
    type.scale = static_cast<int16_t>(3 * static_cast<const parquet::TimeLogicalType&>(logical).time_unit());
  return type;
}

}  // namespace

bool has_page_cursor(const parquet::ColumnDescriptor& leaf, const Type& type) {
  if (leaf.max_repetition_level() > 0 || type.kind == Kind::Missing || type.huge) return false;
  if (leaf.physical_type() == parquet::Type::BYTE_ARRAY) return type.kind == Kind::Text || type.kind == Kind::Binary;
  return leaf.physical_type() != parquet::Type::INT96 && leaf.physical_type() != parquet::Type::FIXED_LEN_BYTE_ARRAY;
}

std::unique_ptr<ColumnCursor> page_cursor(Bytes& bytes, const parquet::FileMetaData& metadata, int row_group, int leaf,
                                          const Type& type, bool needs_values) {
  const parquet::ColumnDescriptor& descriptor = *metadata.schema()->Column(leaf);
  const auto make = [&]<typename DType, typename Item>(DType, Item) -> std::unique_ptr<ColumnCursor> {
    return std::make_unique<PageCursor<DType, Item>>(bytes, metadata, row_group, leaf, stored_type(descriptor, type),
                                                     needs_values);
  };
  switch (descriptor.physical_type()) {
    case parquet::Type::BOOLEAN:
      return make(parquet::BooleanType{}, int64_t{});
    case parquet::Type::INT32:
      return make(parquet::Int32Type{}, int64_t{});
    case parquet::Type::INT64:
      return make(parquet::Int64Type{}, int64_t{});
    case parquet::Type::FLOAT:
      return make(parquet::FloatType{}, double{});
    case parquet::Type::DOUBLE:
      return make(parquet::DoubleType{}, double{});
    default:
      return make(parquet::ByteArrayType{}, std::string_view{});
  }
}

}  // namespace sluice
