// Shows what `sluice init` learnt of a table.
#pragma once

#include "init/profile.h"
#include "report/page.h"

namespace sluice {

void write_profile(Page& page, const TableProfile& table);

}  // namespace sluice
