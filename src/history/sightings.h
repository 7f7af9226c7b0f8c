// The anomalies of one scan, as the history knows them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/row_identity.h"
#include "history/table_scan.h"

namespace sluice::history {

struct Sighting {
  std::string identity;
  /// Positions among the table's.
  std::vector<size_t> checks;
  /// Sorted, with commas between.
  std::string check_ids;
};

/// One for each of the table's anomalies, known as it would be under these masks.
std::vector<Sighting> sightings_in(const Database& database, const TableScan& table, const MaskedFields& masks,
                                   OuterKey& outer_key);

}  // namespace sluice::history
