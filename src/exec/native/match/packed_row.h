// A row as the bytes of its key and then of its cells. Two cells of different tables are equal if their bytes are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "value/vector.h"

namespace sluice {

/// Which table of a Match a row is of.
enum class MatchSide : uint8_t { Ours, Theirs };

class PackedRow {
 public:
  /// A key of this size or more has it in eight further bytes.
  static constexpr size_t kLongKey = UINT8_MAX;

  explicit PackedRow(std::string_view bytes) {
    size_t size = static_cast<uint8_t>(bytes[0]);
    const char* start = bytes.data() + 1;
    if (size == kLongKey) [[unlikely]] {
      std::memcpy(&size, start, sizeof size);
      start += sizeof size;
    }
    key_ = {start, size};
    cells_ = {start + size, bytes.data() + bytes.size()};
  }

  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view cells() const { return cells_; }

 private:
  std::string_view key_;
  std::string_view cells_;
};

/// Drops the first cell from `cells`, and returns its bytes.
std::string_view take_cell(std::string_view& cells);
/// Any text is of Kind::Text, and lies in `cell`.
Value unpack_cell(std::string_view cell);

class RowPacker {
 public:
  /// The bytes of each row. They last until the next call. The vectors have no dictionaries.
  const std::string_view* pack(const std::string_view* keys, std::span<const Vector* const> columns, size_t count,
                               MatchSide side);

 private:
  /// Points each of `starts_` at room enough for its row.
  void make_room(const std::string_view* keys, std::span<const Vector* const> columns, size_t count);

  Buffer<size_t> sizes_;
  Buffer<char*> starts_;
  Buffer<char*> ends_;
  Buffer<char> bytes_;
  Buffer<std::string_view> rows_;
};

}  // namespace sluice
