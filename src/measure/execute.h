#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "measure/measure.h"
#include "measure/metric.h"
#include "table/table.h"

namespace sluice {

struct Plan {
  /// One step in choosing the rows to set aside. It takes the rows that fail `measure`, where a clash is only among
  /// the rows that are not set aside by then.
  struct Step {
    std::string check;
    const Measure* measure;
    /// If set, it takes nothing, and lets back in what earlier steps with this measure took.
    bool lets_back_in = false;
  };
  struct Input {
    std::string name;
    /// Null if it could not be opened. No measure may then name it.
    const Table* table = nullptr;
    /// Rows to treat as if they were not there.
    const RowSet* excluded = nullptr;
    /// The same for a table whose rows stay in its database: what these steps leave set aside.
    std::vector<Step> set_aside_by;
  };

  std::vector<Input> tables;
  std::vector<Measure> measures;
  /// How many failing rows of each measure are going to be shown.
  size_t examples = 10;
  /// Whether every failing row must be known, and not only those.
  bool keeps_all_rows = false;
  /// The positions of the measures whose commonest bad values may be shown.
  std::set<size_t> counts_bad_values;
  /// Kept by add(): the position of each measure, by its hash.
  std::unordered_multimap<size_t, size_t> positions;

  /// The position of an equal measure, added if there is none.
  size_t add(const Measure& measure);
};

struct ScanMetrics {
  struct Scanned {
    uint64_t rows = 0;
    std::string error;
    /// The rows of each part, excluded ones too. Empty if only its database has read it.
    std::vector<uint64_t> rows_by_part;
  };

  /// Both in the plan's order.
  std::vector<Scanned> tables;
  std::vector<Metric> measures;
};

/// Takes every measure, in one scan of each table that has any, or in several if there are more sets of keys than
/// memory allows at once. What a table's database can answer, it does. A table
/// that cannot be read sets an error on itself and on the measures that need it, and stops no others.
ScanMetrics execute(const Plan& plan, const Resources& resources);

/// A source that can take measurements where its data lives.
class Remote {
 public:
  virtual ~Remote() = default;
  /// Fills in the measures of `table` that it can take exactly, and returns their positions. Sets the table's rows.
  virtual std::vector<size_t> measure(const Plan& plan, size_t table, ScanMetrics& out, const Resources& resources) = 0;
  /// For a measure that it has taken, with this result. Throws Error.
  virtual BadValues bad_values(const Plan& plan, const Measure& measure, const Metric& metric,
                               const Resources& resources) = 0;
};

}  // namespace sluice
