// What a check is known by from one scan to the next.
#pragma once

#include <vector>

#include "suite/check_spec.h"

namespace sluice {

/// Gives an id to each of a table's checks, as read_check() gave them before variables were expanded.
///
/// It comes from the `name` if there is one, and else from the rule and every argument that says what is measured. So
/// it survives a change of order, of a threshold, of a description or of a variable. Checks that would share an id
/// are told apart by `on_fail`, and then by their thresholds. Such twins' ids are alike up to a dot. It is a digest,
/// since an argument may be a masked value; the history stores it, so how it is made must never change.
void assign_ids(std::vector<CheckSpec>& checks);

/// A digest of what a check measures, whatever its name and its thresholds. `fields` are those that it has once its
/// variables are expanded. The history stores this too.
std::string subject_of(const CheckSpec& check, const std::vector<std::string>& fields);

}  // namespace sluice
