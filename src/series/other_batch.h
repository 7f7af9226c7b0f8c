#pragma once

#include "plan/planner.h"

namespace sluice {

/// Another batch of a table, opened, with a `unique` check's measure bound to it.
class OtherBatch {
 public:
  /// Throws Error if it cannot be opened, or lacks a column that the check needs.
  OtherBatch(const TableSpec& spec, const Check& check, const PlannedTable& own, const Value& now,
             const Resources& resources);

  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] const Uniqueness& key() const { return *measure_.as<Uniqueness>(); }

  /// The rows that `measure`, the same check's in the `own` table, selects and whose keys this batch has.
  RowSet rows_with_its_keys(const PlannedTable& own, const Measure& measure, const Resources& resources);

 private:
  std::unique_ptr<Table> table_;
  std::unique_ptr<Binder> binder_;
  Measure measure_;
};

}  // namespace sluice
