// Turns keys into bytes that are equal exactly when the keys are.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "measure/measure.h"
#include "value/convert.h"
#include "value/vector.h"

namespace sluice {

// No UTF-8 starts with these bytes, so a key of one text needs no tag and no copy.
enum KeyTag : uint8_t {
  kFirstTag = 0xF8,
  kNoneTag = kFirstTag,
  kSmallTag,
  kFloatTag,
  kWideTag,
  kShortTextTag,
  kLongTextTag
};

/// The number, if the key is one 64-bit integer.
inline std::optional<int64_t> integer_of_key(std::string_view key) {
  int64_t number = 0;
  if (key.size() != 1 + sizeof number || static_cast<uint8_t>(key[0]) != kSmallTag) return std::nullopt;
  std::memcpy(&number, key.data() + 1, sizeof number);
  return number;
}

class KeyEncoder {
 public:
  /// The key of each row, from its parts. With `rank`, the row's rank follows it. It lasts until the next call.
  const std::string_view* encode(std::span<const Vector* const> parts, size_t count, const Vector* rank,
                                 const Locale& locale);

 private:
  const std::string_view* encode_integers(const int64_t* integers, size_t count);
  const std::string_view* encode_each_row(std::span<const Vector* const> parts, size_t count, const Vector* rank,
                                          const Locale& locale);

  Buffer<std::string_view> keys_;
  Buffer<char> bytes_;
};

/// The values that a key with no rank was made of. `parts` gave them.
std::vector<Cell> decode_key(std::string_view key, const std::vector<ExprPtr>& parts);

/// The key of one missing value.
std::string_view missing_key();

/// For what was encoded with a rank: the key alone.
std::string_view without_rank(std::string_view ranked);

/// Negative if `a` wins their clash, positive if `b` does, and zero if their ranks are equal. A row with no rank, or
/// with text where the other has a number or a time, loses.
int compare_ranks(std::string_view a, std::string_view b, Keep keep);

}  // namespace sluice
