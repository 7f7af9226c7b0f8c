// The stage that fetches the rows at fault, and puts the findings into words.
#pragma once

#include <vector>

#include "gate/gates.h"
#include "gate/measure.h"
#include "judge/verdict.h"

namespace sluice {

struct Findings {
  /// It has each table and check of the planned suite, in that order, those that Sluice added too. Nothing is written
  /// yet, and its anomalies lack the scan's number.
  Result result;
  /// WordedTable::rows, for each table.
  std::vector<std::vector<Record>> rows;
  /// As they stand for good.
  Gates gates;
};

/// A table whose rows cannot be fetched gets an error, which closes its gate.
Findings explain_run(const MeasuredSuite& input, const Verdicts& verdicts, Gates gates, const Resources& resources);

}  // namespace sluice
