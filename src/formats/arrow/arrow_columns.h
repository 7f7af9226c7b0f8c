#pragma once

#include <memory>
#include <vector>

#include "formats/arrow/arrow_type.h"

namespace sluice {

/// The columns of record batches with a given schema. A struct's fields are columns too.
class ArrowColumns {
 public:
  explicit ArrowColumns(ArrowType root);
  explicit ArrowColumns(const ArrowSchema& schema) : ArrowColumns(ArrowType(schema)) {}

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// The child to take at each level, from the batch down to the column.
  [[nodiscard]] const std::vector<int>& path(size_t column) const { return paths_[column]; }
  [[nodiscard]] const ArrowType& root() const { return root_; }

  /// Adds every column of one row.
  void read_whole(const ArrowArray& batch, int64_t row, Record& record) const;

 private:
  void add_children(const ArrowType& parent, const std::string& prefix, std::vector<int>& path);

  ArrowType root_;
  std::vector<Column> columns_;
  std::vector<std::vector<int>> paths_;
};

/// Turns stretches of one column into Vectors, copying only where the layout differs.
class ArrowColumnReader {
 public:
  /// `columns` must outlive it.
  ArrowColumnReader(const ArrowColumns& columns, size_t column, bool needs_values);

  Vector read(const ArrowArray& batch, int64_t row, size_t count);
  /// Call it when a batch has been released, since the next one's dictionary may come to lie at the same address.
  void forget_dictionary() { dictionary_ = nullptr; }

 private:
  struct Store {
    Buffer<char> items;
    Buffer<uint8_t> states;
    Arena arena;
  };

  static Vector convert(const ArrowType& type, const ArrowArray& array, int64_t index, size_t count,
                        const uint8_t* states, Store& store);
  void read_dictionary(const ArrowType& type, const ArrowArray& entries);
  Vector read_coded(const ArrowType& type, const ArrowArray& array, int64_t index, size_t count, const uint8_t* states);

  const ArrowType& root_;
  const std::vector<int>& path_;
  bool needs_values_;
  Buffer<uint8_t> states_;
  Store store_;
  Buffer<uint32_t> codes_;
  const ArrowArray* dictionary_ = nullptr;
  Store dictionary_store_;
  Vector entries_;
};

/// The readers for a scan's columns.
class ArrowBatchReader {
 public:
  ArrowBatchReader(const ArrowColumns& columns, const ScanRequest& request);

  /// Sets the size and columns of `out`.
  void read(const ArrowArray& batch, int64_t row, size_t count, Batch& out);
  void forget_dictionaries();

 private:
  std::vector<ArrowColumnReader> readers_;
};

}  // namespace sluice
