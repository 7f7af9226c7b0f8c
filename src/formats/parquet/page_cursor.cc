#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/vectorised.h"
#include "formats/parquet/bytes.h"
#include "formats/parquet/cursor.h"
#include "formats/parquet/pages.h"
#include "formats/parquet/plain.h"
#include "formats/parquet/runs.h"

namespace sluice {
namespace {

template <typename T>
SLUICE_VECTORISED T largest(const T* numbers, size_t count) {
  T most = 0;
  for (size_t i = 0; i < count; ++i) most = std::max(most, numbers[i]);
  return most;
}

SLUICE_VECTORISED void levels_to_states(uint8_t* levels, size_t count, uint8_t defined) {
  for (size_t i = 0; i < count; ++i) levels[i] = levels[i] != defined ? kMissing : kPresent;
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

template <typename Item>
class PageCursor : public ColumnCursor {
 public:
  PageCursor(Pages pages, const Footer& footer, const Leaf& leaf, const Type& type, bool needs_values,
             PageMemory& memory)
      : memory_(memory),
        pages_(std::move(pages)),
        footer_(footer),
        leaf_(leaf),
        type_(type),
        only_presence_(!needs_values),
        needs_values_(needs_values || type.kind == Kind::Float || type.kind == Kind::Text) {}

  size_t seek(int64_t row) override {
    if (row >= page_end_) start_page(page_with(row));
    while (row_ < row) read(std::min<int64_t>(row - row_, 4096));
    return std::min<size_t>(page_end_ - row_, most_rows_);
  }

  Vector read(size_t count) override {
    row_ += static_cast<int64_t>(count);
    const size_t dense = read_levels(count);
    const uint8_t* states = dense < count ? memory_.states.data() : nullptr;
    if (!needs_values_ || (only_presence_ && (dense == 0 || (coded_ && !odd_entries_))))
      return placeholder(count, states, memory_.items);
    if (!coded_ || dense == 0) {
      Item* items = room(memory_.items, count);
      read_values(items, dense);
      if (only_presence_ && !any_odd(items, dense)) return placeholder(count, states, memory_.items);
      spread(items, states, count, dense);
      return {type_, kLayout, items, states};
    }
    uint32_t* codes = memory_.codes.room(count);
    runs_.read(codes, dense);
    if (largest(codes, dense) >= entry_count_) fail_damaged("a dictionary index is out of range");
    spread(codes, states, count, dense);
    return {type_, kLayout, entries_, states, codes, entry_count_, dictionary_id_};
  }

 private:
  static constexpr Layout kLayout = std::is_same_v<Item, int64_t>  ? Layout::Integers
                                    : std::is_same_v<Item, double> ? Layout::Floats
                                                                   : Layout::Texts;

  template <typename AnyBuffer>
  static Item* room(AnyBuffer& buffer, size_t count) {
    return reinterpret_cast<Item*>(buffer.room(count * sizeof(Item)));
  }

  static bool any_odd(const Item* items, size_t count) {
    if constexpr (kLayout == Layout::Floats) return any_nan(items, count);
    return std::find(items, items + count, Item{}) != items + count;
  }

  void read_values(Item* items, size_t count) {
    if constexpr (kLayout == Layout::Integers) {
      if (leaf_.physical == Physical::Boolean) {
        runs_.read(memory_.codes.room(count), count);
        if (largest(memory_.codes.data(), count) > 1) fail_damaged("a boolean is out of range");
        std::copy_n(memory_.codes.data(), count, items);
        return;
      }
    }
    if (rare_ && count > 0) values_ = pages_.rare().plain(count);
    take_plain(leaf_, values_, count, items);
  }

  /// Fills the states if some rows are null. Returns how many are not.
  size_t read_levels(size_t count) {
    const auto defined = static_cast<uint8_t>(leaf_.defined);
    if (defined == 0 || levels_.skip_if_all(defined, count)) return count;
    uint8_t* states = memory_.states.room(count);
    if (levels_.skip_if_all(0, count)) {
      std::memset(states, kMissing, count);
      return 0;
    }
    levels_.read(states, count);
    if (largest(states, count) > defined) fail_damaged("a definition level is out of range");
    levels_to_states(states, count, defined);
    return count_bytes(states, count, kPresent);
  }

  /// Steps over the pages before it.
  Page page_with(int64_t row) {
    for (;;) {
      const Page page = pages_.next();
      if (page.kind == PageKind::Dictionary) {
        if (dictionary_) fail_damaged("a column has two dictionaries in one row group");
        dictionary_ = page;
        continue;
      }
      row_ = std::exchange(page_end_, page_end_ + page.values);
      if (row < page_end_) return page;
    }
  }

  void read_dictionary() {
    if (!dictionary_) fail_damaged("a page's dictionary is missing");
    const Page& page = *dictionary_;
    std::string_view bytes = pages_.unpack(pages_.stored(page), page.size, memory_.dictionary);
    if (page.values > bytes.size()) fail_damaged("a dictionary's size is out of range");
    if (leaf_.physical == Physical::Boolean || !fits_plain(leaf_, bytes) ||
        (page.encoding != Encoding::Plain && page.encoding != Encoding::PlainDictionary))
      throw Declined();
    // Texts point into it, and the buffer of pages is reused.
    if (bytes.data() != memory_.dictionary.data()) {
      bytes.copy(memory_.dictionary.room(bytes.size() + kPageSlack), bytes.size());
      bytes = {memory_.dictionary.data(), bytes.size()};
    }
    entry_count_ = page.values;
    entries_ = room(memory_.entries, entry_count_);
    take_plain(leaf_, bytes, entry_count_, entries_);
    odd_entries_ = only_presence_ && any_odd(entries_, entry_count_);
    dictionary_id_ = new_dictionary_id();
  }

  /// Returns the bytes of the page's values, if those are needed.
  std::string_view start_levels(const Page& page) {
    std::string_view bytes = pages_.stored(page);
    const auto width = static_cast<unsigned>(std::bit_width(static_cast<unsigned>(leaf_.defined)));
    if (page.kind == PageKind::DataV2) {
      take(bytes, page.repetition_bytes);
      levels_ = Runs(take(bytes, page.definition_bytes), width);
      if (!needs_values_ || !(page.compressed || footer_.always_compressed)) return bytes;
      const size_t level_bytes = page.repetition_bytes + page.definition_bytes;
      if (level_bytes > page.size) throw CutShort();
      return pages_.unpack(bytes, page.size - level_bytes, memory_.page);
    }
    if (width == 0) return needs_values_ ? pages_.unpack(bytes, page.size, memory_.page) : bytes;
    require_known_levels(footer_, leaf_, page);
    // The levels come first, after their size.
    const std::string_view stored = bytes;
    bytes = pages_.unpack(stored, page.size, memory_.page, needs_values_ ? SIZE_MAX : 4);
    if (bytes.size() == 4 && !needs_values_)
      bytes = pages_.unpack(stored, page.size, memory_.page, size_t{4} + load<uint32_t>(bytes.data()));
    levels_ = Runs(take_sized(bytes), width);
    return bytes;
  }

  /// `texts` is the page that holds them.
  void limit_rows(const Page& texts) {
    const size_t average = texts.size / std::max<size_t>(texts.values, 1) + 1;
    most_rows_ = memory_.batch_bytes / average + 1;
  }

  void start_page(const Page& page) {
    coded_ = is_coded(page.encoding);
    const bool boolean = leaf_.physical == Physical::Boolean;
    if (needs_values_ && coded_ && dictionary_id_ == 0) read_dictionary();
    values_ = start_levels(page);
    if (kLayout == Layout::Texts && !only_presence_) limit_rows(coded_ ? *dictionary_ : page);
    runs_ = {};
    rare_ = false;
    // A page of nothing but nulls may have no more bytes.
    if (!needs_values_ || values_.empty()) return;
    if (coded_) {
      runs_ = Runs(values_.substr(1), static_cast<uint8_t>(values_[0]));
    } else if (page.encoding != Encoding::Plain && !(boolean && page.encoding == Encoding::Runs)) {
      rare_ = pages_.rare().start(leaf_, static_cast<int>(page.encoding), values_, page.values);
      if (!rare_) throw Declined();
    } else if (boolean) {
      runs_ = page.encoding == Encoding::Plain ? Runs::of_bits(values_) : Runs(take_sized(values_), 1);
    } else if (!fits_plain(leaf_, values_)) {
      throw Declined();
    }
  }

  PageMemory& memory_;
  Pages pages_;
  const Footer& footer_;
  const Leaf& leaf_;
  Type type_;
  /// Then floats and texts are still looked at, for NaN and the empty string.
  bool only_presence_;
  bool needs_values_;
  int64_t row_ = 0;
  int64_t page_end_ = 0;
  size_t most_rows_ = SIZE_MAX;

  Runs levels_;
  bool coded_ = false;
  bool rare_ = false;
  /// The page's dictionary indices or booleans.
  Runs runs_;
  /// Or its plain values.
  std::string_view values_;

  /// It is read when a page first needs it.
  std::optional<Page> dictionary_;
  Item* entries_ = nullptr;
  size_t entry_count_ = 0;
  bool odd_entries_ = false;
  uint64_t dictionary_id_ = 0;
};

}  // namespace

std::unique_ptr<ColumnCursor> page_cursor(Bytes& bytes, const Footer& footer, size_t row_group, size_t leaf,
                                          const Type& type, bool needs_values, PageMemory& memory) {
  const Chunk& chunk = footer.groups[row_group][leaf];
  if (chunk.encrypted) fail_damaged("a column is encrypted");
  const auto make = [&]<typename Item>(Item) -> std::unique_ptr<ColumnCursor> {
    return std::make_unique<PageCursor<Item>>(Pages(bytes, footer.file_size, chunk, memory.stored), footer,
                                              footer.leaves[leaf], type, needs_values, memory);
  };
  if (type.kind == Kind::Float) return make(double{});
  return has_bytes(type.kind) ? make(std::string_view{}) : make(int64_t{});
}

}  // namespace sluice
