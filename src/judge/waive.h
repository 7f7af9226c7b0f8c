// How far a check fails, and whether a waiver covers that.
#pragma once

#include <optional>
#include <string>

#include "judge/baselines.h"
#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

/// Once a verdict has its finding: how far it fails, or nothing if no waiver may cover it.
std::optional<Extent> extent_of(const Check& check, const Verdict& verdict, bool table_is_empty);

/// Gives the verdict the waiver if that covers its finding, and otherwise a note that says why not.
void apply_waiver(const StandingWaiver& standing, const PlannedCheck& check, Verdict& verdict);

/// The limit of a waiver that is granted after a check fared as `seen`. `up_to` is the user's figure, or empty for
/// the one seen, and a span in it is counted back from `now`. Throws Error if there can be none.
Extent limit_for(const CheckResult& seen, const std::string& up_to, const Value& now);

/// Whether a failure has grown tenfold, has more faults, or is no longer of a kind with the earlier one.
bool is_much_worse(const std::optional<Extent>& found, const Extent& earlier);

/// `up to 412 failed rows`.
std::string limit_in_words(const Extent& limit, bool is_masked);

}  // namespace sluice
