// The checks that a careful engineer would keep: they pass today, and tomorrow's batch should pass them too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "init/batch_profile.h"

namespace sluice {

/// The entries of a table's `checks`, and comments between them. A `${` in them is not yet escaped.
std::vector<std::string> propose_checks(const TableProfile& table, const Keys& keys,
                                        const std::optional<BatchProfile>& batches, const Value& now);

}  // namespace sluice
