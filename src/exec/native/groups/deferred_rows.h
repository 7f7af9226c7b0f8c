// Rows that are counted in their groups only after the scan: those whose group a thread has no room for, and all rows
// if a measure keeps its values or does not yet know which fail.
//
// Each is an Entry of a partition. Its bytes are an outcome for each measure, followed by the value if the measure
// takes one in, and last the group's key.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "exec/native/keys/partitions.h"
#include "value/vector.h"

namespace sluice {

/// What one measure made of a batch.
struct MeasuredColumn {
  const uint8_t* outcomes = nullptr;
  /// Null unless it takes in values. They are never text.
  const Vector* values = nullptr;
};

/// Appends the row, unless every measure skips it. `scratch` is reused from row to row.
void defer_row(size_t row, RowId id, std::string_view key, std::span<const MeasuredColumn> measures,
               Buffer<char>& scratch, Partitions& out);

/// Deferred rows, read back some at a time. Its keys lie in the entries.
class DeferredBatch {
 public:
  static constexpr size_t kMostRows = 1024;

  /// For each measure, whether it takes in values.
  explicit DeferredBatch(const std::vector<bool>& takes_values);

  /// Reads the entry into the next row, which keep() must then confirm. Returns its group's key.
  std::string_view read(Entry entry);
  void keep() { ++size_; }
  void clear() { size_ = 0; }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const std::string_view* keys() const { return keys_.data(); }
  [[nodiscard]] const RowId* ids() const { return ids_.data(); }
  [[nodiscard]] uint8_t* outcomes(size_t measure) { return columns_[measure].outcomes.data(); }
  [[nodiscard]] Vector values(size_t measure) const {
    return {{Kind::Any}, Layout::Values, columns_[measure].values.data()};
  }

 private:
  struct ReadColumn {
    std::vector<uint8_t> outcomes;
    /// Empty unless it takes them in.
    std::vector<Value> values;
  };

  size_t size_ = 0;
  std::vector<std::string_view> keys_;
  std::vector<RowId> ids_;
  std::vector<ReadColumn> columns_;
};

}  // namespace sluice
