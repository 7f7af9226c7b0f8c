// What a caller that holds data frames needs from a run: which rows to take, or the SQL that selects them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gate/gate.h"

namespace sluice {

/// Rows of a frame, each with the checks that it fails.
struct FrameRows {
  /// Ascending, counted from 0.
  std::vector<int64_t> positions;
  /// For each row, a position in `reason_texts`.
  std::vector<int32_t> reasons;
  std::vector<std::string> reason_texts;
};

// In each of these, `source` is the Data::source that the run was given. They give the rows that fail any check, or
// with `set_aside`, those that quarantine sets aside.

FrameRows frame_rows(const Gate& gate, const Source& source, bool set_aside);
/// A query for all rows of a SqlSource, in which `_failed_checks` is empty for the others.
std::string flagged_sql(const Gate& gate, const Source& source, bool set_aside);

/// For each of `columns`, whether a report must hide it.
std::vector<bool> masked_among(const Gate& gate, const Source& source, const std::vector<std::string>& columns);

}  // namespace sluice
