// The places where a query asks what time it is.
#pragma once

#include <vector>

#include "measure/query_text.h"
#include "measure/query_tokens.h"

namespace sluice {

/// Throws Error if it asks in a way that cannot be made to follow `--now`.
std::vector<QueryText::Clock> clocks_in(const std::vector<QueryToken>& tokens);

}  // namespace sluice
