#pragma once

#include <arrow/c/abi.h>

#include <utility>

namespace sluice {

/// Owns an ArrowSchema, ArrowArray or ArrowArrayStream.
template <typename T>
class Owned {
 public:
  Owned() = default;
  /// Moves `*from` here, as the C data interface defines a move.
  explicit Owned(T* from) : value_(*from) { from->release = nullptr; }
  Owned(Owned&& other) noexcept : Owned(&other.value_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Owned() {
    if (value_.release != nullptr) value_.release(&value_);
  }

  T* get() { return &value_; }
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  explicit operator bool() const { return value_.release != nullptr; }

 private:
  T value_{};
};

}  // namespace sluice
