#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "measure/bad_values.h"

namespace sluice {

/// How many failing rows have each value, as a KeyEncoder spells it. Once the distinct values outgrow its room, it
/// gives up. A thread's values are among those of all, so whether the total gives up does not depend on the threads.
class ValueCounts {
 public:
  /// `room` is for so many short values, and a long one takes that of several. With none, it counts nothing.
  explicit ValueCounts(size_t room) : room_(room), is_counting_(room > 0) {}

  [[nodiscard]] bool is_counting() const { return is_counting_; }
  void give_up() { is_counting_ = false; }

  void add(std::string_view value, uint64_t rows) {
    if (is_counting_) count_of(value) += rows;
  }
  /// For a caller that meets the value again and again. It lasts as long as this does, unless this is moved.
  uint64_t& count_of(std::string_view value);
  void merge(const ValueCounts& other);

  /// Those that stand out. None if it has given up.
  [[nodiscard]] BadValues commonest(const Measure& measure) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  size_t room_;
  bool is_counting_;
  std::unordered_map<std::string, uint64_t, Hash, std::equal_to<>> counts_;
  /// Of the values that there was no room for. It is never read.
  uint64_t others_ = 0;
};

}  // namespace sluice
