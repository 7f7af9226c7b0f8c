// A first line that was taken for a header may be a record, whose values must not be shown as names.
#pragma once

#include <vector>

#include "init/profile.h"

namespace sluice {

/// If the first line of every file is a record with personal values, their positions in it. Throws Error if a first
/// line seems to be a record and reading without a header would not keep its values hidden.
std::vector<size_t> personal_cells_in_header(const TableProfile& table);

/// Throws Error if the header of a file has no name of the files before it, since it may be a record.
void require_related_headers(const TableProfile& table);

}  // namespace sluice
