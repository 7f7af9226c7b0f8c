// What `sluice init` learns about a table. Every figure is exact; a sample only chooses what to measure.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plan/planner.h"

namespace sluice {

struct ColumnProfile {
  std::string name;
  /// Among the columns of the data.
  size_t position = 0;
  /// The profile of the struct or object that it is part of.
  std::optional<size_t> parent;
  /// What every value can be read as: Integer, kAnyNumber, Boolean, Date, Timestamp, or else as it is
  /// stored.
  Kind kind = Kind::Text;
  /// Whether the source stores it as text or without a type.
  bool untyped = false;
  /// Whether some value may be a list or an object, which no rule on single values takes.
  bool may_be_nested = false;
  bool in_every_file = true;
  uint64_t missing = 0;
  uint64_t empty_strings = 0;
  uint64_t distinct = 0;
  /// The copies of its values after the first.
  uint64_t repeats = 0;
  Value least;
  Value greatest;
  /// Empty if there are very many values.
  std::vector<std::pair<std::string, uint64_t>> commonest;
  /// Whether it is masked, or its name or its values look personal.
  bool personal = false;
  /// Whether that holds for all that is in it, and not only for some of its children.
  bool personal_throughout = false;
  /// Whether a column inside it is personal.
  bool has_personal_part = false;
  /// Whether the profile leaves out its values.
  bool hidden = false;
  // From the first rows:
  /// Whether its values are short and have no spaces.
  bool code_like = false;
  /// The share of rows that differ from the row before. It is small in a sorted column.
  double churn = 0;
};

/// A line of a suite about how to read a table.
struct SettingLine {
  std::string text;
  /// Whether it is only put to the user, in a comment.
  bool is_suggestion = false;
};

/// How the dates in a table's paths divide it into batches.
struct DatedPaths {
  /// `DAY`, `HOUR` or `MONTH`.
  std::string variable;
  /// The table's source, with mention() for the date.
  std::string location;
  /// The column that a folder such as `dt=2026-11-01` supplies, or empty.
  std::string column;
  /// Positions in Table::parts().
  std::map<std::string, std::vector<size_t>> parts_by_batch;

  [[nodiscard]] std::string mention() const { return "${" + variable + "}"; }
};

struct TableProfile {
  /// With the reading options that the data needs.
  TableSpec spec;
  /// Whether the user said if there is a header, so that it is not in doubt.
  bool header_is_stated = false;
  /// Those options but `null_values`, and any others that it may need.
  std::vector<SettingLine> setting_lines;
  std::unique_ptr<Table> data;
  std::unique_ptr<Binder> binder;
  uint64_t rows = 0;
  uint64_t malformed = 0;
  std::vector<ColumnProfile> columns;
  std::optional<DatedPaths> dated;

  /// Needed again whenever the data or the options change.
  void make_binder(const Value& now);
  /// The table of only these of its parts.
  [[nodiscard]] std::unique_ptr<Table> data_of(const std::vector<size_t>& parts) const;
  /// Adds a measure over this table, which is the plan's first, and returns its position.
  size_t plan_measure(Plan& plan, Measure measure) const;
};

TableProfile profile_table(TableSpec spec, bool header_is_stated, const Planning& planning);

/// Throws Error if any measure could not be taken.
ScanMetrics measure_all(const Plan& plan, const Resources& resources);

}  // namespace sluice
