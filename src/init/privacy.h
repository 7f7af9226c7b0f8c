// What `sluice init` must not show: the values of masked and personal fields, wherever they turn up as names.
#pragma once

#include <string>
#include <vector>

#include "init/profile.h"

namespace sluice {

/// The columns to profile, with what their names tell of being personal. It leaves out those that no name singles out,
/// and those whose name may be personal data, as the keys of a masked JSON object are.
std::vector<ColumnProfile> columns_to_profile(const TableProfile& table);

/// Once it is known which columns hold personal values: marks those that show them by holding or being part of one, and
/// takes out the keys of each JSON object that turns out to need a mask.
void spread_privacy(TableProfile& table);

/// The table's `masked`.
std::vector<std::string> fields_to_mask(const TableProfile& table);

/// Those, and the masks that the user gave.
std::vector<std::string> masks_in_force(const TableProfile& table);

/// Throws Error if a mask matches no column of any table. It suggests no name, since the names may be data.
void require_masks_to_match(const std::vector<TableProfile>& tables, const std::vector<std::string>& masks);

}  // namespace sluice
