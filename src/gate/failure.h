// What a run that cannot finish leaves behind: reports that say so, and nothing that looks current but is not.
#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sluice/run.h"

namespace sluice {

struct NamedPaths;
struct Place;
struct PlannedSuite;

inline constexpr std::string_view kOutOfMemory = "out of memory; a lower --memory-limit keeps more keys on disk";

// What a failed run says of the file at one of its outputs.
std::string removed_failed_rows(const Place& place);
std::string left_alone(const Place& place);

/// Writes a failed result to each report, and removes an earlier run's failed rows. It replaces or removes only what
/// is evidently Sluice's own output of that kind, and never throws Error. `planned` may have no tables.
/// Returns the result's error, followed by what it removed and what it left alone.
std::string leave_failure(const Result& result, const std::string& suite_path, const NamedPaths& named,
                          const PlannedSuite& planned, const Options& options);

}  // namespace sluice
