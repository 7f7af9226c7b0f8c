// Decodes the pages of a leaf that is in no list, so that each level stands for one row.
//
//   DICTIONARY_PAGE   the entries in PLAIN, compressed
//   DATA_PAGE         compressed together: the size of the definition levels in 4 bytes, those levels, and the values.
//                     A leaf that cannot be null has only the values.
//   DATA_PAGE_V2      the repetition levels and the definition levels, whose sizes are in the header, and then the
//                     values, which alone are compressed
//
// Levels are in RLE. A row is null if its definition level is below the leaf's greatest, and it then has no value.
// The values are one of these:
//
//   PLAIN             see plain.h; booleans are one bit each
//   RLE_DICTIONARY    a byte with the bit width, and then indices into the dictionary in RLE
//   RLE               booleans only: their size in 4 bytes, and then RLE of one bit
//   any other         Arrow's decoder turns them into PLAIN
#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>

#include "base/assert.h"
#include "base/vectorised.h"
#include "formats/parquet/bytes.h"
#include "formats/parquet/cursor.h"
#include "formats/parquet/pages.h"
#include "formats/parquet/plain.h"
#include "formats/parquet/rle_decoder.h"
#include "formats/parquet/spread.h"

namespace sluice {
namespace {

template <typename T>
SLUICE_VECTORISED T largest(const T* numbers, size_t count) {
  T most = 0;
  for (size_t i = 0; i < count; ++i) most = std::max(most, numbers[i]);
  return most;
}

SLUICE_VECTORISED void levels_to_states(uint8_t* levels, size_t count, uint8_t max_level) {
  for (size_t i = 0; i < count; ++i) levels[i] = levels[i] != max_level ? kMissing : kPresent;
}

template <typename Item>
constexpr Layout layout_of() {
  if (std::is_same_v<Item, int64_t>) return Layout::Integers;
  if (std::is_same_v<Item, double>) return Layout::Floats;
  return Layout::Texts;
}

template <typename Item, typename AnyBuffer>
Item* room_for(AnyBuffer& buffer, size_t count) {
  return reinterpret_cast<Item*>(buffer.room(count * sizeof(Item)));
}

/// Whether any is NaN or the empty string, which a check of presence must see as well as nulls.
template <typename Item>
bool any_blank(const Item* items, size_t count) {
  if constexpr (std::is_same_v<Item, double>) {
    return any_nan(items, count);
  } else {
    return std::find(items, items + count, Item{}) != items + count;
  }
}

/// `Item` is int64_t, double or std::string_view.
template <typename Item>
class PageCursor : public ColumnCursor {
 public:
  PageCursor(PageReader pages, const Footer& footer, const Leaf& leaf, const Type& type, bool needs_values,
             PageMemory& memory)
      : memory_(memory),
        pages_(std::move(pages)),
        footer_(footer),
        leaf_(leaf),
        type_(type),
        only_presence_(!needs_values),
        only_levels_(only_presence_ && type.kind != Kind::Float && type.kind != Kind::Text) {
    SLUICE_ASSERT(!leaf.repeated);
  }

  size_t seek(int64_t row) override {
    constexpr int64_t kRowsSkippedAtOnce = 4096;
    SLUICE_ASSERT(row >= row_);
    if (row >= page_end_) start_page(page_with(row));
    while (row_ < row) read(std::min(row - row_, kRowsSkippedAtOnce));
    return std::min<size_t>(page_end_ - row_, most_rows_);
  }

  Vector read(size_t count) override {
    row_ += static_cast<int64_t>(count);
    SLUICE_ASSERT(row_ <= page_end_);
    const size_t present = read_definition_levels(count);
    const uint8_t* states = present < count ? memory_.states.data() : nullptr;
    if (levels_tell_all(present)) return placeholder(count, states, memory_.items);
    if (has_indices_ && present > 0) return read_indices(count, states, present);
    return read_values(count, states, present);
  }

 private:
  static constexpr Layout kLayout = layout_of<Item>();

  struct Dictionary {
    const Item* entries = nullptr;
    size_t size = 0;
    uint64_t id = 0;
    /// Only looked for if only presence matters.
    bool has_blank = false;
  };

  /// Fills the states if some rows are null. Returns how many are not.
  size_t read_definition_levels(size_t count) {
    const auto max_level = static_cast<uint8_t>(leaf_.max_definition_level);
    if (max_level == 0 || levels_.skip_if_all(max_level, count)) return count;
    uint8_t* states = memory_.states.room(count);
    if (levels_.skip_if_all(0, count)) {
      std::memset(states, kMissing, count);
      return 0;
    }
    levels_.read(states, count);
    if (largest(states, count) > max_level) fail_damaged("a definition level is out of range");
    levels_to_states(states, count, max_level);
    return count_bytes(states, count, kPresent);
  }

  /// Whether rows of this page, with so many values among them, need no look at those values.
  [[nodiscard]] bool levels_tell_all(size_t present) const {
    if (only_levels_) return true;
    if (!only_presence_) return false;
    return present == 0 || (has_indices_ && !dictionary_->has_blank);
  }

  Vector read_indices(size_t count, const uint8_t* states, size_t present) {
    uint32_t* codes = memory_.codes.room(count);
    rle_values_.read(codes, present);
    if (largest(codes, present) >= dictionary_->size) fail_damaged("a dictionary index is out of range");
    spread(codes, states, count, present);
    return {type_, kLayout, dictionary_->entries, states, codes, dictionary_->size, dictionary_->id};
  }

  Vector read_values(size_t count, const uint8_t* states, size_t present) {
    Item* items = room_for<Item>(memory_.items, count);
    decode_values(items, present);
    if (only_presence_ && !any_blank(items, present)) return placeholder(count, states, memory_.items);
    spread(items, states, count, present);
    return {type_, kLayout, items, states};
  }

  void decode_values(Item* items, size_t count) {
    if constexpr (kLayout == Layout::Integers) {
      if (leaf_.physical == PhysicalType::Boolean) return decode_booleans(items, count);
    }
    if (arrow_decodes_ && count > 0) plain_values_ = pages_.rare().plain(count);
    take_plain(leaf_, plain_values_, count, items);
  }

  void decode_booleans(int64_t* items, size_t count) {
    uint32_t* bits = memory_.codes.room(count);
    rle_values_.read(bits, count);
    if (largest(bits, count) > 1) fail_damaged("a boolean is out of range");
    std::copy_n(bits, count, items);
  }

  /// Steps over the pages before it, and stands at its first row.
  PageHeader page_with(int64_t row) {
    for (;;) {
      const PageHeader page = pages_.next();
      if (page.is_dictionary()) {
        if (dictionary_page_) fail_damaged("a column has two dictionaries in one row group");
        dictionary_page_ = page;
        continue;
      }
      row_ = page_end_;
      page_end_ += static_cast<int64_t>(page.num_values);
      if (row < page_end_) return page;
    }
  }

  void start_page(const PageHeader& page) {
    has_indices_ = is_dictionary_encoding(page.encoding);
    if (has_indices_ && !only_levels_ && !dictionary_) dictionary_ = read_dictionary();
    const std::string_view values = page.type == PageType::DataPageV2 ? start_levels_v2(page) : start_levels(page);
    if (only_levels_) return;
    if (kLayout == Layout::Texts && !only_presence_) limit_rows(has_indices_ ? *dictionary_page_ : page);
    start_values(page, values);
  }

  Dictionary read_dictionary() {
    if (!dictionary_page_) fail_damaged("a page's dictionary is missing");
    const PageHeader& page = *dictionary_page_;
    std::string_view bytes = pages_.decompress(pages_.stored(page), page.uncompressed_page_size, memory_.dictionary);
    if (page.num_values > bytes.size()) fail_damaged("a dictionary's size is out of range");
    const bool is_plain = page.encoding == Encoding::Plain || page.encoding == Encoding::PlainDictionary;
    if (!is_plain || leaf_.physical == PhysicalType::Boolean || !fits_plain(leaf_, bytes)) throw Declined();
    // Texts point into it, so it cannot stay in the buffer that the next page is read into.
    if (bytes.data() != memory_.dictionary.data()) {
      bytes.copy(memory_.dictionary.room(bytes.size() + kPageSlack), bytes.size());
      bytes = {memory_.dictionary.data(), bytes.size()};
    }
    Item* entries = room_for<Item>(memory_.entries, page.num_values);
    take_plain(leaf_, bytes, page.num_values, entries);
    return {.entries = entries,
            .size = page.num_values,
            .id = new_dictionary_id(),
            .has_blank = only_presence_ && any_blank(entries, page.num_values)};
  }

  [[nodiscard]] unsigned level_bit_width() const {
    return std::bit_width(static_cast<unsigned>(leaf_.max_definition_level));
  }

  /// Returns the bytes of the page's values, unless only levels are needed.
  std::string_view start_levels(const PageHeader& page) {
    const std::string_view stored = pages_.stored(page);
    const auto first_bytes = [&](size_t wanted) {
      return pages_.decompress(stored, page.uncompressed_page_size, memory_.page, wanted);
    };
    if (leaf_.max_definition_level == 0) return only_levels_ ? std::string_view() : first_bytes(SIZE_MAX);
    require_known_levels(footer_, leaf_, page);
    // If the codec can stop early, decompress just the size of the levels, and then just that much more.
    constexpr size_t kSizeBytes = sizeof(uint32_t);
    std::string_view bytes = first_bytes(only_levels_ ? kSizeBytes : SIZE_MAX);
    if (only_levels_ && bytes.size() == kSizeBytes) bytes = first_bytes(kSizeBytes + load<uint32_t>(bytes.data()));
    levels_ = RleDecoder(take_sized(bytes), level_bit_width());
    return bytes;
  }

  std::string_view start_levels_v2(const PageHeader& page) {
    std::string_view bytes = pages_.stored(page);
    take(bytes, page.repetition_levels_byte_length);
    levels_ = RleDecoder(take(bytes, page.definition_levels_byte_length), level_bit_width());
    const bool is_compressed = page.is_compressed || footer_.always_compressed;
    if (only_levels_ || !is_compressed) return bytes;
    const size_t level_bytes = page.repetition_levels_byte_length + page.definition_levels_byte_length;
    if (level_bytes > page.uncompressed_page_size) throw CutShort();
    return pages_.decompress(bytes, page.uncompressed_page_size - level_bytes, memory_.page);
  }

  void start_values(const PageHeader& page, std::string_view values) {
    rle_values_ = {};
    plain_values_ = {};
    arrow_decodes_ = false;
    // A page of nothing but nulls may have no more bytes.
    if (values.empty()) return;
    const bool is_boolean = leaf_.physical == PhysicalType::Boolean;
    if (has_indices_) {
      const auto bit_width = take<uint8_t>(values);
      rle_values_ = RleDecoder(values, bit_width);
    } else if (is_boolean && page.encoding == Encoding::Plain) {
      rle_values_ = RleDecoder::of_bits(values);
    } else if (is_boolean && page.encoding == Encoding::Rle) {
      rle_values_ = RleDecoder(take_sized(values), 1);
    } else if (page.encoding == Encoding::Plain) {
      if (!fits_plain(leaf_, values)) throw Declined();
      plain_values_ = values;
    } else {
      arrow_decodes_ = pages_.rare().start(leaf_, page.encoding, values, page.num_values);
      if (!arrow_decodes_) throw Declined();
    }
  }

  /// So that one read() gives about `batch_bytes` of text. `texts` is the page that holds them.
  void limit_rows(const PageHeader& texts) {
    const size_t average = texts.uncompressed_page_size / std::max<size_t>(texts.num_values, 1) + 1;
    most_rows_ = memory_.batch_bytes / average + 1;
  }

  PageMemory& memory_;
  PageReader pages_;
  const Footer& footer_;
  const Leaf& leaf_;
  Type type_;
  /// It matters only which rows are null or blank.
  bool only_presence_;
  /// Besides, no value of this type is blank, so none is decoded.
  bool only_levels_;

  /// The next row to read, and the row after the page, within the row group.
  int64_t row_ = 0;
  int64_t page_end_ = 0;
  size_t most_rows_ = SIZE_MAX;

  // What is left of the data page.
  RleDecoder levels_;
  bool has_indices_ = false;
  bool arrow_decodes_ = false;
  /// Dictionary indices or booleans.
  RleDecoder rle_values_;
  std::string_view plain_values_;

  std::optional<PageHeader> dictionary_page_;
  /// It is read when a data page first needs it.
  std::optional<Dictionary> dictionary_;
};

}  // namespace

std::unique_ptr<ColumnCursor> page_cursor(Bytes& bytes, const Footer& footer, size_t row_group, size_t leaf,
                                          const Type& type, bool needs_values, PageMemory& memory) {
  PageReader pages(bytes, footer.file_size, footer.groups[row_group][leaf], memory.stored);
  const Leaf& stored = footer.leaves[leaf];
  if (type.kind == Kind::Float)
    return std::make_unique<PageCursor<double>>(std::move(pages), footer, stored, type, needs_values, memory);
  if (has_bytes(type.kind))
    return std::make_unique<PageCursor<std::string_view>>(std::move(pages), footer, stored, type, needs_values, memory);
  return std::make_unique<PageCursor<int64_t>>(std::move(pages), footer, stored, type, needs_values, memory);
}

}  // namespace sluice
