// Arrow data, read through the C data interface. None of this needs Arrow's library.
#pragma once

#include <arrow/c/abi.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/arrow/owned.h"
#include "table/source.h"

namespace sluice {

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
    DenseUnion,
    SparseUnion,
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

  [[nodiscard]] bool is_union() const { return storage == Storage::DenseUnion || storage == Storage::SparseUnion; }
  /// Whether an array's first buffer marks its nulls.
  [[nodiscard]] bool has_validity() const {
    return storage != Storage::Null && storage != Storage::RunEnds && !is_union();
  }
  /// Whether it is a Dictionary or RunEnds, whose two children are these.
  [[nodiscard]] bool is_indirect() const { return storage == Storage::Dictionary || storage == Storage::RunEnds; }
  [[nodiscard]] const ArrowType& positions() const { return children[0]; }
  [[nodiscard]] const ArrowType& values() const { return children[1]; }
  ArrowType& values() { return children[1]; }

  std::string name;
  Storage storage = Storage::Null;
  Encoding encoding = Encoding::Plain;
  /// The bytes of an item, or of an offset.
  int width = 0;
  Type type;
  std::vector<ArrowType> children;
  /// For a FixedList: the items of each.
  int list_size = 0;
  /// For a union: the type code of each child.
  std::vector<int> type_codes;
};

/// The value of a key in a schema's metadata, or nothing.
std::string_view arrow_metadata(const ArrowSchema& schema, std::string_view key);

/// 0 or 1. The lowest bit of a byte comes first.
inline uint8_t arrow_bit(const void* bitmap, int64_t position) {
  return (static_cast<const uint8_t*>(bitmap)[position >> 3] >> (position & 7)) & 1;
}

inline bool arrow_is_null(const ArrowArray& array, int64_t position) {
  const void* validity = array.buffers[0];
  return validity != nullptr && arrow_bit(validity, position) == 0;
}

}  // namespace sluice
