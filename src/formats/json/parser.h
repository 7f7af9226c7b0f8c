#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "formats/json/discovery.h"
#include "formats/text/block_parser.h"

namespace sluice {

/// Gives the values of `columns`, from the items of an array or else from lines. Unless `exact_names`, a field is
/// unreadable in a record that only has a key near to its own, and `met_near_key` is then set.
std::unique_ptr<BlockParser> json_parser(bool is_array, const std::vector<const KeyPath*>& columns, bool exact_names,
                                         std::atomic<bool>& met_near_key);

}  // namespace sluice
