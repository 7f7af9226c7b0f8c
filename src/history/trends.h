// Each check's past results, with their figures and limits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/lineages.h"
#include "sluice/result.h"

namespace sluice::history {

inline constexpr int64_t kTrendLength = 20;

/// A name that this version does not know is read as an error.
Status check_status_named(const std::string& name);

/// Gives each check its `trend`, from the table's last `most` scans up to and including `last`. It shows no figure
/// that `masks` hide.
void add_trends(const Database& database, const Lineage& lineage, int64_t last, int64_t most, const MaskedFields& masks,
                std::vector<CheckResult>& checks);

/// Erases from the trends each figure that is masked in a scan's stored result, and its limits.
void hide_in_trends(const Database& database, int64_t lineage, int64_t scan, const Result& stored);

}  // namespace sluice::history
