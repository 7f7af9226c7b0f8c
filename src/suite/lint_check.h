// What is wrong with one check, when some of its variables may have no value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suite/check.h"
#include "suite/variables.h"

namespace sluice {

struct LintedCheck {
  /// Each starts with its place.
  std::vector<std::string> errors;
  /// Unset if it is at fault, or has a variable with no value.
  std::optional<Check> built;
};

/// `masked` is as for build_check(). Throws Error if a value cannot be put in its place.
LintedCheck lint_check(CheckSpec spec, const VariableValues& values, const std::vector<std::string>& masked);

}  // namespace sluice
