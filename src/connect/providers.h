#pragma once

#include "table/provider.h"

namespace sluice {

/// Throws Error if the table has neither a frame nor a location.
const TableProvider& provider_of(const TableOrigin& origin);

}  // namespace sluice
