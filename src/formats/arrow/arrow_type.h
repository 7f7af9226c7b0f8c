// Arrow data, read through the C data interface. None of this needs Arrow's library.
#pragma once

#include <arrow/c/abi.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "table/source.h"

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

/// An Arrow type, parsed once from its format string.
struct ArrowType {
  enum class Storage : uint8_t {
    Null,
    Bits,
    Signed,
    Unsigned,
    Real,
    Offsets,
    Views,
    Fixed,
    Uuid,
    Interval,
    List,
    ListView,
    FixedList,
    Map,
    Struct,
    Union,
    RunEnds,
    Dictionary,
  };

  /// What the stored items stand for, where an extension type or a library's custom says more than the format.
  enum class Encoding : uint8_t {
    Plain,
    /// A byte, which is true unless it is 0.
    ByteBoolean,
    /// 16 bytes, the least first.
    Unsigned128,
    /// DuckDB's integer of any size.
    BigInteger,
    /// A number of any size, as its digits.
    NumberText,
    /// Any value, as its JSON.
    JsonText,
    /// A timestamp whose greatest item, and that item's negative, are DuckDB's infinities.
    TimeOrInfinity,
  };

  /// Throws Error for a format that it does not know.
  explicit ArrowType(const ArrowSchema& schema, int depth = 0);

  std::string name;
  Storage storage = Storage::Null;
  Encoding encoding = Encoding::Plain;
  /// The bytes of an item or an offset, or the items of a fixed list. For a Union, 4 if it is dense.
  int width = 0;
  Type type;
  /// For a Dictionary: the indices, then the values.
  std::vector<ArrowType> children;
  /// For a Union: the type code of each child.
  std::vector<int> codes;
};

/// The value of a key in a schema's metadata, or nothing.
std::string_view arrow_metadata(const ArrowSchema& schema, std::string_view key);

/// The value at `index`, counted before the array's own offset. Text that is not in the array goes in `arena`.
/// A number that no Value can hold is Unreadable, or if the type's kind is Any, a Cell of its digits.
Value arrow_value(const ArrowType& type, const ArrowArray& array, int64_t index, Arena& arena);

inline bool arrow_is_null(const ArrowArray& array, int64_t position) {
  const auto* valid = static_cast<const uint8_t*>(array.buffers[0]);
  return valid != nullptr && ((valid[position >> 3] >> (position & 7)) & 1) == 0;
}

/// The text at `position` of an array of Views.
inline std::string_view arrow_view(const ArrowArray& array, int64_t position) {
  const int32_t* view = static_cast<const int32_t*>(array.buffers[1]) + position * 4;
  const char* text = view[0] <= 12 ? reinterpret_cast<const char*>(view + 1)
                                   : static_cast<const char*>(array.buffers[2 + view[2]]) + view[3];
  return {text, static_cast<size_t>(view[0])};
}

}  // namespace sluice
