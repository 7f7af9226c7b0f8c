// Rows that are counted in their groups only after the scan: those whose group a thread has no room for, and all rows
// if a measure keeps its values or does not yet know which fail.
//
// Each is an Entry of a partition. Its bytes are an outcome for each measure, followed by the value if the measure
// takes one in, and last the group's key.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "exec/native/keys/partitions.h"
#include "measure/statistic_state.h"
#include "value/vector.h"

namespace sluice {

/// What one measure made of a batch.
struct MeasuredColumn {
  const uint8_t* outcomes = nullptr;
  /// Null unless it takes in values. They are never text.
  const Vector* values = nullptr;
};

/// One thread's deferred rows.
class DeferredRows {
 public:
  explicit DeferredRows(uint64_t quota) : partitions_(quota) {}

  /// Adds each row of a batch that some measure does not skip, or if `groups` is given, each such row with kNoGroup.
  void add(RowId first, std::span<const std::string_view> keys, std::span<const MeasuredColumn> measures,
           const GroupId* groups = nullptr);

  [[nodiscard]] const Partitions& partitions() const { return partitions_; }

 private:
  Partitions partitions_;
  Buffer<char> bytes_;
  /// Of each row of the batch. Empty for one that is not deferred.
  Buffer<std::string_view> entries_;
  Buffer<uint64_t> hashes_;
};

/// Deferred rows, read back some at a time. Its keys lie in the entries.
class DeferredBatch {
 public:
  static constexpr size_t kMostRows = 512;

  /// For each measure, whether it takes in values.
  explicit DeferredBatch(const std::vector<bool>& takes_values);

  /// Adds the entries at the start of `run` until it is full, and returns the others.
  std::span<char> read(std::span<char> run);
  /// Drops the rows whose keys are not `wanted`.
  void keep_only(const std::function<bool(std::string_view)>& wanted);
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
