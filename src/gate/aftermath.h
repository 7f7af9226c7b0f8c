// What a run that cannot finish leaves behind: reports that say so, and nothing that looks current but is not. It
// replaces or removes only what is evidently Sluice's own output of that kind.
#pragma once

#include <optional>
#include <string>

#include "sluice/sluice.h"

namespace sluice {

struct NamedPaths;
struct Place;
struct PlannedSuite;

/// What a failed run says of a file at one of its outputs that it does not touch.
std::string left_alone(const Place& place);

/// Whether something is at the path of `--failed-rows` that no run wrote there.
bool holds_other_than_failed_rows(const Place& place);

/// For a run that writes no failed rows after all: removes an earlier run's. Returns what to tell the user, or nothing
/// if nothing was there.
std::optional<std::string> clear_failed_rows(const Place& place);

/// Writes a failed result to each report, and clears the failed rows. It never throws Error. `planned` may have no
/// tables. Returns the result's error, followed by what it removed and what it left alone.
std::string leave_failure(const Result& result, const NamedPaths& named, const PlannedSuite& planned,
                          const Options& options);

}  // namespace sluice
