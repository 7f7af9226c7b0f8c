#pragma once

#include <span>

#include "exec/native/job.h"

namespace sluice {

/// For each row: kTrue for a key to store, kUnknown for one that is not asserted, kUndecidable for one that cannot be
/// read. Null if all are kTrue. `rank` may be null. The result lies in Rows::scratch.
const uint8_t* key_outcomes(std::span<const Vector* const> parts, const Vector* rank, Nulls nulls, Rows& rows);

}  // namespace sluice
