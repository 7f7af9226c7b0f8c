// The layout of the history's database. Both functions work inside the caller's transaction.
#pragma once

#include <cstdint>

#include "history/database.h"

namespace sluice::history {

inline constexpr int64_t kVersion = 2;

/// 0 for an empty database. Throws Error for one of another program or of a newer Sluice.
int64_t stored_version(const Database& database);

/// Brings an empty or an older database to today's version.
void migrate(const Database& database);

}  // namespace sluice::history
