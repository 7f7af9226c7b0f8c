#pragma once

#include <string>

#include "expr/expr.h"
#include "plan/masks.h"

namespace sluice {

/// For a `cell` of `column` that `part` of a check could not read as a number or a time: the settings that would read
/// it. Empty if there is nothing to say.
std::string note_other_spellings(const Expr& part, Fault fault, const std::string& column, const Value& cell,
                                 const Masks& masks);

}  // namespace sluice
