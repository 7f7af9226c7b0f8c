#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace sluice {

/// A named RangeIndex, which pandas saves as a start and a step among a file's labels. Once some rows are taken out,
/// each row's label has to be stored in a column.
struct RangeIndex {
  /// Empty unless the labels describe one.
  static std::optional<RangeIndex> of(const arrow::Schema& schema);

  [[nodiscard]] int64_t label_of(uint64_t row) const { return static_cast<int64_t>(start + row * step); }
  /// A copy of `labels` in which the column is the index.
  [[nodiscard]] std::shared_ptr<const arrow::KeyValueMetadata> relabel(const arrow::KeyValueMetadata& labels) const;
  /// With the column at its end.
  [[nodiscard]] std::shared_ptr<arrow::Schema> added_to(const arrow::Schema& schema) const;

  std::string column;
  int64_t start = 0;
  int64_t step = 1;
  /// pandas ignores the index of a file that has another number.
  uint64_t rows = 0;
  /// The new value of the label `pandas`.
  std::string description;
};

}  // namespace sluice
