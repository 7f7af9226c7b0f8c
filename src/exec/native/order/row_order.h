// The rows of a Sequence as they are stored, and the order in which they are compared with their neighbours.
#pragma once

#include <cstring>
#include <string_view>

#include "exec/native/keys/entry.h"
#include "exec/native/order/point.h"

namespace sluice {

/// It owns no text.
struct PlacedRow {
  RowId row = 0;
  Point first;
  /// The same as `first` if the Sequence has one value.
  Point last;
  std::string_view group;
};

/// By group, and then by the first value, the last value and the row. An Entry's key holds the values, and then the
/// group.
struct RowOrder {
  bool has_two_values = false;
  bool last_descends = false;
  /// Whether the values have no say in the order.
  bool by_row = false;
  bool has_groups = false;

  /// What write() takes at most.
  static size_t room_for(const Point& point) { return kHead + sizeof(size_t) + point.rest.size(); }

  /// Returns the end.
  [[gnu::always_inline]] static char* write(char* out, const Point& point) {
    const size_t size = point.rest.size();
    out[0] = static_cast<char>(static_cast<uint8_t>(point.family) | static_cast<uint8_t>(point.run_end) << kFamilyBits |
                               (size > 0 ? kHasRest : 0));
    std::memcpy(out + 1, &point.word, sizeof point.word);
    if (size == 0) return out + kHead;
    std::memcpy(out + kHead, &size, sizeof size);
    return copy_short(out + kHead + sizeof size, point.rest);
  }

  [[nodiscard, gnu::always_inline]] PlacedRow read(Entry entry) const {
    std::string_view key = entry.key();
    // Reading a Point twice is quicker than copying it.
    std::string_view again = key;
    return {entry.row(), take_point(key), take_point(has_two_values ? key : again), key};
  }

  /// As read().first or read().last, but quicker.
  [[gnu::always_inline]] static Point read_value(Entry entry, bool is_second) {
    std::string_view key = entry.key();
    if (is_second) take_point(key);
    return take_point(key);
  }

  /// The first thing that orders the rows of one group and one family.
  [[nodiscard]] uint64_t leading_word(const PlacedRow& row) const { return by_row ? row.row : row.first.word; }

  /// For two rows of one group.
  [[nodiscard]] bool precedes(const PlacedRow& a, const PlacedRow& b) const {
    if (by_row) return a.row < b.row;
    if (const int order = compare(a.first, b.first); order != 0) return order < 0;
    if (const int order = has_two_values ? compare(a.last, b.last) : 0; order != 0) return (order < 0) != last_descends;
    return a.row < b.row;
  }

 private:
  static constexpr size_t kHead = 1 + sizeof(uint64_t);
  static constexpr int kFamilyBits = 4;
  static constexpr uint8_t kHasRest = 0x80;

  [[gnu::always_inline]] static Point take_point(std::string_view& key) {
    const auto tag = static_cast<uint8_t>(key[0]);
    Point point{.family = static_cast<Family>(tag % (1 << kFamilyBits)),
                .run_end = static_cast<RunEnd>((tag & ~kHasRest) >> kFamilyBits)};
    std::memcpy(&point.word, key.data() + 1, sizeof point.word);
    key.remove_prefix(kHead);
    if ((tag & kHasRest) == 0) return point;
    size_t size = 0;
    std::memcpy(&size, key.data(), sizeof size);
    point.rest = {key.data() + sizeof size, size};
    key.remove_prefix(sizeof size + size);
    return point;
  }
};

}  // namespace sluice
