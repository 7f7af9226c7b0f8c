// Rules are built before any column is known, so they take `tags[]` for a column's name. Here it becomes the elements
// of `tags`, unless the table has a column of that very name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "suite/check.h"
#include "table/names.h"
#include "table/table.h"

namespace sluice {

/// The names in a check that have to be columns, whatever their form.
std::vector<std::string> fields_that_cannot_be_elements(const Check& check);

/// The fields of one check that mean the elements of a list.
class ListFields {
 public:
  /// There are none if its rule cannot take them, and binding then refuses them.
  ListFields(const Check& check, const Table& table, const ColumnIndex& columns);

  /// The name of the column that holds a field's values.
  [[nodiscard]] std::string column_of(const std::string& field) const;
  /// Makes an unbound measure assert each element.
  void apply_to(Measure& measure) const;
  /// An unbound predicate in which each test of one of the fields asks whether it is true of any element.
  [[nodiscard]] ExprPtr of_any_element(const ExprPtr& predicate) const;

 private:
  /// Of the elements, by field.
  std::map<std::string, Type> types_;
};

}  // namespace sluice
