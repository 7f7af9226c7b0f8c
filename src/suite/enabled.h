// `enabled`, of a table or of a check.
#pragma once

#include <string>

#include "context/variables.h"
#include "suite/check_spec.h"

namespace sluice {

/// The value of `enabled`, once its variables have theirs. It takes 1 and 0 too, as the environment often has them.
bool is_switched_on(const Node& enabled);

/// Of a table's keys or a check's arguments. It needs no other variables than those of `enabled`, and throws Error
/// unless that is true or false.
bool is_enabled(const Node& keys, const Variables& variables);
/// The same, but true if there is no telling.
bool may_be_enabled(const Node& keys, const Variables& variables);

/// As `not_null(email) (a.yaml, line 3)`. It has none of the check's values, which may be masked.
std::string mention_of_disabled(const CheckSpec& check);

}  // namespace sluice
