// What `sluice init` learns about a table. Every figure is exact; a sample only chooses what to measure.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plan/planner.h"

namespace sluice {

struct ColumnProfile {
  std::string name;
  /// What every value can be read as: Integer, Decimal for any number, Boolean, Date, Timestamp, or else as it is
  /// stored.
  Kind kind = Kind::Text;
  /// Whether the source stores it as text or without a type.
  bool untyped = false;
  uint64_t missing = 0;
  uint64_t empty_strings = 0;
  uint64_t distinct = 0;
  Value least;
  Value greatest;
  /// Empty if there are very many values.
  std::vector<std::pair<std::string, uint64_t>> commonest;
  bool personal = false;
  // From the first rows:
  /// Whether its values are short and have no spaces.
  bool code_like = false;
  /// The share of rows that differ from the row before. It is small in a sorted column.
  double churn = 0;
};

struct TableProfile {
  /// With the reading options that the data needs.
  TableSpec spec;
  /// Those options, as lines of a suite, and comments about any that it may need.
  std::vector<std::string> setting_lines;
  std::unique_ptr<Table> data;
  std::unique_ptr<Binder> binder;
  uint64_t rows = 0;
  uint64_t malformed = 0;
  std::vector<ColumnProfile> columns;

  /// Adds a measure over this table, which is the plan's first, and returns its position.
  size_t plan_measure(Plan& plan, Measure measure) const;
};

TableProfile profile_table(TableSpec spec, const Planning& planning);

/// Throws Error if any measure could not be taken.
Measurements measure_all(const Plan& plan, const Resources& resources);

/// The lower-case words of a name such as `orderID` or `Body Mass (g)`.
std::vector<std::string> words_of(std::string_view name);
/// Whether any of its words is among `wanted`, which are separated by spaces.
bool has_word(std::string_view name, std::string_view wanted);

}  // namespace sluice
