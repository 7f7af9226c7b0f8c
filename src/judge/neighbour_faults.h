// What the rows that were fetched tell of a check on gaps, order or overlaps.
#pragma once

#include <string>
#include <vector>

#include "measure/measure.h"
#include "measure/sequence.h"
#include "plan/masks.h"

namespace sluice {

/// A row that fails, and the one that it is at odds with, which may be null.
struct RowAtOdds {
  const Record* row;
  const Record* neighbour;
};

/// Its label in a report: which fault a range has, or else `failing`. Empty if it needs none.
std::string role_of(const RowAtOdds& pair, const Sequence& sequence);

/// `2 gaps, with 4 values missing: 3 to 5, 9`, naming the numbers before these rows. Empty if there is no gap.
std::string note_missing_values(const std::vector<RowAtOdds>& pairs, const Sequence& sequence, const Neighbours& found,
                                const Masks& masks);

/// Which reading option would read a row that could not be, if any would.
std::string note_unread_value(const Record& row, const Sequence& sequence, const Masks& masks);

}  // namespace sluice
