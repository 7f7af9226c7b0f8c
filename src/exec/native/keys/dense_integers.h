#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "exec/native/keys/encode.h"

namespace sluice {

/// Keys that are integers close together, as most ids are, at a bit each.
class DenseIntegers {
 public:
  /// `each_key(visit)` gives every key, each time that it is called. Empty unless they are such integers.
  template <typename EachKey>
  static std::optional<DenseIntegers> of(EachKey each_key, uint64_t most_bytes) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    bool all_integers = true;
    each_key([&](std::string_view key) {
      const std::optional<int64_t> number = integer_of_key(key);
      all_integers &= number.has_value();
      least = std::min(least, number.value_or(least));
      greatest = std::max(greatest, number.value_or(greatest));
    });
    DenseIntegers set{least};
    if (!all_integers || least > greatest || set.place_of(greatest) / 8 >= most_bytes) return std::nullopt;
    set.words_.resize(set.place_of(greatest) / 64 + 1);
    each_key([&set](std::string_view key) {
      const uint64_t place = set.place_of(*integer_of_key(key));
      set.words_[place / 64] |= uint64_t{1} << place % 64;
    });
    return set;
  }

  [[nodiscard]] bool contains(std::string_view key) const {
    const std::optional<int64_t> number = integer_of_key(key);
    const uint64_t place = place_of(number.value_or(0));
    return number && place / 64 < words_.size() && (words_[place / 64] >> place % 64 & 1) != 0;
  }

 private:
  explicit DenseIntegers(int64_t least) : least_(least) {}

  [[nodiscard]] uint64_t place_of(int64_t number) const {
    return static_cast<uint64_t>(number) - static_cast<uint64_t>(least_);
  }

  int64_t least_;
  std::vector<uint64_t> words_;
};

}  // namespace sluice
