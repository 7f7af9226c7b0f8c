// How a name that a user typed finds its column.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sluice/error.h"
#include "table/source.h"

namespace sluice {

/// What ColumnIndex::find() throws for a field that matches no column.
struct AbsentColumn : Error {
  AbsentColumn(const std::string& message, std::string_view absent) : Error(message), field(absent) {}
  std::string field;
};

/// Finds many names among the same columns, each in a time that does not grow with their number.
class ColumnIndex {
 public:
  /// `columns` must outlive it. More may be added at their end between calls.
  explicit ColumnIndex(const std::vector<Column>& columns) : columns_(&columns) {}

  /// The columns that `field` could mean: those named exactly so, else those that differ only by case, Unicode form
  /// or the space around them. A top-level column hides a child with the same dotted name.
  [[nodiscard]] std::vector<size_t> matching(std::string_view field) const;
  /// The one column that `field` means. Throws Error, with a near name or the valid ones, if there is none or several.
  [[nodiscard]] size_t find(std::string_view field) const;

 private:
  const std::vector<Column>* columns_;
  /// By folded name. It is filled when it is first needed, so one index is for one thread.
  mutable std::unordered_map<std::string, std::vector<size_t>> positions_;
  mutable size_t indexed_ = 0;
};

/// ColumnIndex::matching(), for a single name.
std::vector<size_t> matching_columns(const std::vector<Column>& columns, std::string_view field);

/// A dotted name, folded and with a dot after each part, so that it starts with the folded paths of its parents.
std::string folded_path(std::string_view path);

/// `; did you mean X?` if a column's name is near to `field`, or else nothing.
std::string offer_near_column(const std::vector<Column>& columns, std::string_view field);

}  // namespace sluice
