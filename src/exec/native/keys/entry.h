#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/short_copy.h"
#include "table/row_id.h"

namespace sluice {

/// A key and its row, packed in place: eight bytes hold the row, a flag and the key's size, and the key follows.
/// A key of 255 bytes or more has its size in eight more. No hash is kept: memory costs more than hashing again.
class Entry {
 public:
  explicit Entry(char* bytes) : bytes_(bytes) {}

  static size_t size_for(std::string_view key) { return key.size() + (key.size() < kLong ? 8 : 16); }

  [[gnu::always_inline]] static Entry write(char* at, RowId row, std::string_view key) {
    const uint64_t size = key.size();
    const uint64_t header = row << kRowShift | std::min(size, kLong);
    std::memcpy(at, &header, 8);
    if (size >= kLong) std::memcpy(at + 8, &size, 8);
    copy_short(at + (size < kLong ? 8 : 16), key);
    return Entry(at);
  }

  [[nodiscard]] char* bytes() const { return bytes_; }
  [[nodiscard]] RowId row() const { return word(0) >> kRowShift; }
  /// Whether it has already met another row with its key.
  [[nodiscard]] bool clashed() const { return (word(0) & kClashed) != 0; }
  [[nodiscard]] std::string_view key() const {
    const uint64_t size = static_cast<uint8_t>(bytes_[0]);
    return size < kLong ? std::string_view(bytes_ + 8, size) : std::string_view(bytes_ + 16, word(8));
  }
  [[nodiscard]] size_t size() const { return size_for(key()); }

  /// It leaves alone the first byte, the size, which a thread that groups another slice reads to step over the entry.
  void set_clashed(RowId row) const {
    static_assert(std::endian::native == std::endian::little);
    const uint64_t past_size = (row << kRowShift | kClashed) >> 8;
    if (past_size != word(0) >> 8) std::memcpy(bytes_ + 1, &past_size, 7);
  }

 private:
  static constexpr uint64_t kLong = 255;
  static constexpr uint64_t kClashed = 256;
  static constexpr int kRowShift = 9;
  static_assert(kRowBits + kPartBits + kRowShift == 64);

  [[nodiscard]] uint64_t word(size_t offset) const {
    uint64_t value = 0;
    std::memcpy(&value, bytes_ + offset, 8);
    return value;
  }

  char* bytes_;
};

}  // namespace sluice
