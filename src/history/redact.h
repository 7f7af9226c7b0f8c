// Takes out of a result what may not be stored, or may no longer be shown. Each works on a Result of any tables.
#pragma once

#include "history/masked_fields.h"
#include "sluice/result.h"

namespace sluice::history {

/// What is left of one that was made of values, once those are masked.
Extent without_values(Extent extent);

/// It has no row, no explanation, no custom message and no other text that quotes a cell.
Result without_cells(Result result);

/// As if its scan had had these masks too. It may hide more of a message than the scan would have.
Result with_masks(Result result, const MaskedFields& masks);

}  // namespace sluice::history
