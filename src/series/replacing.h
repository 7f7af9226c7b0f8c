// What a batch's output may replace.
#pragma once

#include "history/batches.h"
#include "plan/planner.h"
#include "series/choice.h"

namespace sluice {

/// Of a table that is about to be published, and has this many rows. Its stage is Begun.
history::Publication publication_of(const PlannedTable& table, uint64_t rows);

/// Throws Error if the batch's `publish` path holds what `next` must not replace. `last` is what the history knows.
void require_may_replace(const PlannedTable& table, const history::Publication& last, const history::Publication& next,
                         Naming naming);

}  // namespace sluice
