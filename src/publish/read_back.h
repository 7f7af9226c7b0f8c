// Whether a reader would find in the published files just the rows that were checked. None of this writes to a
// destination, so a dry run finds the same.
#pragma once

#include <string>

#include "publish/destination.h"
#include "table/failed_rows.h"

namespace sluice {

/// Empty if what is published would read back as the rows that stay, and with the schema that the suite asks for.
std::string why_read_back_differs(const PlannedTable& table, const Destination& publish, const FailedRows& set_aside,
                                  const OpenRequest& open_request);

}  // namespace sluice
