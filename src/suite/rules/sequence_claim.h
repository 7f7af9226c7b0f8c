// What the rules about the order of rows share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "measure/sequence.h"
#include "suite/rules/rule.h"

namespace sluice {

/// A Sequence over these fields, within the check's groups.
Measure sequence_of(const std::vector<std::string>& fields, const SequenceTerms& terms, const Arguments& arguments);

/// Throws Error if the check has `on_fail: quarantine`.
void refuse_quarantine(const Arguments& arguments, std::string_view reason);

/// Adds a note if some rows fail for the kind of their values.
void note_unlike_values(const Metric& metric, OwnCounts& own);

}  // namespace sluice
