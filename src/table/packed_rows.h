// Some rows of a batch as bytes, for a temporary file. Each vector keeps its layout, but loses its dictionary.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "table/source.h"

namespace sluice {

/// Appends the batch's `rows`, which ascend. `columns` are those of its source, in order.
void pack_rows(std::string& out, const Batch& batch, std::span<const Vector* const> columns,
               std::span<const uint32_t> rows, bool with_raw);

/// Gives packed rows back, in batches of consecutive ones.
class RowUnpacker {
 public:
  /// `wanted` are positions among the columns that were packed.
  explicit RowUnpacker(std::vector<size_t> wanted) : wanted_(std::move(wanted)) {}

  /// Room for what one pack_rows() appended. Fill it, and then call start().
  char* room(size_t bytes);
  void start();
  /// False if none are left. The batch lasts until the next call of room().
  bool next(Batch& batch);

 private:
  std::vector<size_t> wanted_;
  Buffer<char> bytes_;
  uint64_t first_row_ = 0;
  std::span<const uint32_t> rows_;
  size_t taken_ = 0;
  const uint8_t* malformed_ = nullptr;
  std::vector<std::string_view> raw_;
  std::vector<Vector> columns_;
  /// For each of those that is of texts.
  std::vector<std::vector<std::string_view>> texts_;
};

}  // namespace sluice
