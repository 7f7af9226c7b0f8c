#pragma once

#include "expr/bind.h"
#include "measure/measure.h"

namespace sluice {

/// Gives a Match, whose keys are bound, a pair of values for each other column that both tables have, and completes
/// its terms. Throws Error for an ignored name that is no column, and for two columns that could never be equal.
void bind_compared_columns(Match& match, Binder& ours, Binder& theirs);

}  // namespace sluice
