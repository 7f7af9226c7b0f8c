// Memory that is reused from batch to batch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace sluice {

/// A growable array of trivial values that, unlike std::vector, is never filled with zeros.
template <typename T>
class Buffer {
 public:
  /// Room for `count` values. Growing keeps only the first `keep` of those already there.
  T* room(size_t count, size_t keep = 0) {
    if (count > capacity_ || !bytes_) {
      capacity_ = std::max(count, capacity_ + capacity_ / 2);
      auto grown = std::make_unique_for_overwrite<std::byte[]>(capacity_ * sizeof(T));
      if (keep > 0) std::memcpy(grown.get(), bytes_.get(), keep * sizeof(T));
      bytes_ = std::move(grown);
    }
    return data();
  }
  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.get()); }
  T& operator[](size_t index) const { return data()[index]; }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  size_t capacity_ = 0;
};

/// Owns the text that views point to. Addresses stay valid until clear(), even if the arena is moved.
class Arena {
 public:
  char* allocate(size_t size) {
    if (blocks_.empty() || size > size_ - used_) {
      size_ = std::max({size, std::min(size_ * 2, kLargestStep), size_t{256}});
      blocks_.push_back(std::make_unique_for_overwrite<char[]>(size_));
      used_ = 0;
    }
    used_ += size;
    return blocks_.back().get() + used_ - size;
  }

  std::string_view keep(std::string_view text) {
    char* copy = allocate(text.size());
    text.copy(copy, text.size());
    return {copy, text.size()};
  }

  void clear() {
    if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    used_ = 0;
  }

 private:
  static constexpr size_t kLargestStep = size_t{1} << 20;
  std::vector<std::unique_ptr<char[]>> blocks_;
  size_t size_ = 0;
  size_t used_ = 0;
};

}  // namespace sluice
