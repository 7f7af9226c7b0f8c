// What a caller that holds data frames needs from a run: which rows to take, or the SQL that selects them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gate/gate.h"

namespace sluice {

// In each of these, `source` is the Data::source that the run was given. They give the rows that fail any check, or
// with `set_aside`, those that quarantine sets aside.

FrameRows frame_rows(const Gate& gate, const Source& source, bool set_aside);
/// A query for all rows of a SqlSource, in which `_failed_checks` is empty for the others.
std::string flagged_sql(const Gate& gate, const Source& source, bool set_aside);

/// The masks of the source's table.
Masks masks_of(const Gate& gate, const Source& source);

}  // namespace sluice
