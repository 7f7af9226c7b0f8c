#pragma once

#include "plan/planner.h"
#include "plan/shared_masks.h"

namespace sluice {

/// `masks` are from masks_of_loaded_tables(). What cannot be opened or bound gets an error and stops nothing else.
/// Throws Error for a mask that matches nothing.
PlannedSuite plan_suite(LoadedSuite suite, const MasksByTable& masks, const Planning& planning);

}  // namespace sluice
