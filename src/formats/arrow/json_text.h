#pragma once

#include <string_view>

#include "base/buffer.h"
#include "value/value.h"

namespace sluice {

/// An item of a column of the JSON type, as it would be read from a JSON file. What is not valid JSON stays text.
Value json_value(std::string_view json, Arena& arena);

}  // namespace sluice
