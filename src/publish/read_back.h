// Whether a reader would find in the published files just the rows that were checked. None of this writes to a
// destination, so a dry run finds the same.
#pragma once

#include <string>
#include <vector>

#include "publish/publish.h"

namespace sluice {

bool is_text_format(FileFormat format);

/// Whether rows are taken out of this file, so that it cannot be copied whole.
bool is_split(const PlannedTable& table, size_t part, const std::vector<size_t>& with_bad_rows);

/// Throws Error if reading the destination, which is a folder, would pass over one of its files.
void require_all_are_found(const PlannedTable& table, const Destination& destination);

/// Empty if what is published would read back as the rows that stay, and with the schema that the suite asks for.
std::string why_read_back_differs(const PlannedTable& table, const Destination& publish, const FailedRows& set_aside,
                                  const OpenRequest& open_request);

}  // namespace sluice
