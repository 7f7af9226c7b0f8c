#pragma once

#include "table/table.h"

namespace sluice {

/// The same table, for scans that overlap, as the two sides of a join of it with itself may. A source expects one scan
/// at a time, so they take turns inside it. The threads of one scan still work side by side.
Table shared_table(const Table& table);

}  // namespace sluice
