// What `group_by` and `groups_from` make of a rule's claim.
#pragma once

#include "suite/rules/rule.h"

namespace sluice {

/// Leaves it with one measure, which has a Grouping, if the arguments ask for groups and the rule has not made its own.
/// Throws Error.
void add_groups(const Arguments& arguments, Claim& claim);

}  // namespace sluice
