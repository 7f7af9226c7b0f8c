#pragma once

#include <string>

#include "value/value.h"

namespace sluice {

/// `1d 2h 0.5s`, or `3mo`.
std::string duration_text(const Value& duration);

}  // namespace sluice
