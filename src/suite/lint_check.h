// What is wrong with one check, when some of its variables may have no value.
#pragma once

#include <string>
#include <vector>

#include "suite/check_spec.h"
#include "suite/variables.h"

namespace sluice {

struct LintedCheck {
  /// Each starts with its place.
  std::vector<std::string> errors;
  /// The other tables that it is known to refer to.
  std::vector<std::string> tables;
};

/// `masked` is as for build_check(). Throws Error if a value cannot be put in its place.
LintedCheck lint_check(CheckSpec spec, const VariableValues& values, const std::vector<std::string>& masked);

}  // namespace sluice
