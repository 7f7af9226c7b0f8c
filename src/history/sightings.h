// The anomalies of one scan, as the history knows them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/row_identity.h"
#include "history/table_scan.h"

namespace sluice::history {

/// What became of a failing check, the mildest first.
enum class Outcome { Waived = 0, Warned = 1, Quarantined = 2, Closed = 3 };

Outcome outcome_of(const CheckResult& check);

struct Sighting {
  std::string identity;
  /// Positions among the table's.
  std::vector<size_t> checks;
  /// Sorted, with commas between.
  std::string check_ids;
  /// The gravest of its checks'.
  Outcome outcome = Outcome::Waived;
  /// Of a Shape Anomaly whose check counts rows.
  uint64_t failed_rows = 0;
};

/// One for each of the table's anomalies, known as it would be under these masks.
std::vector<Sighting> sightings_in(const Database& database, const TableScan& table, const MaskedFields& masks,
                                   OuterKey& outer_key);

}  // namespace sluice::history
