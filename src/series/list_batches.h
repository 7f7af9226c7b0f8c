// Finds the values that a variable takes in the paths of files.
#pragma once

#include <string>
#include <vector>

#include "series/found_batch.h"
#include "store/location.h"

namespace sluice {

/// In their order. `mention` stands in the locations for a batch's name. It reads no file, so that one that is broken
/// holds up only its own batch. Throws Error if a folder cannot be listed.
std::vector<FoundBatch> list_batches(const TableLocation& where, const std::string& mention,
                                     const std::vector<std::string>& masked);

/// With `*` for each `mention`.
std::string with_any_batch(std::string location, const std::string& mention);

/// Throws Error for a name that would lead elsewhere, or to other batches, once it stands in a path.
void require_plain_batch_name(const std::string& name);

}  // namespace sluice
