#pragma once

#include <string>
#include <vector>

#include "sluice/error.h"

namespace sluice {

/// Says whether `step` ran to its end. If it throws Error, the text of that is added to `errors`.
template <typename Step>
bool attempt(std::vector<std::string>& errors, Step step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    errors.emplace_back(error.what());
    return false;
  }
}

}  // namespace sluice
