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

/// The table's last `most` scans up to and including `last`, oldest first, with nothing of any check. If that one was
/// of a batch, they are the last scan of each of its last batches.
std::vector<PastResult> last_scans(const Database& database, int64_t lineage, int64_t last, int64_t most);
/// Likewise, those that a scan's own report looks back on.
std::vector<PastResult> scans_before(const Database& database, int64_t lineage, int64_t scan, const std::string& batch);

/// Gives each check its `trend` over those scans. It shows no figure that `masks` hide.
void add_trends(const Database& database, const Lineage& lineage, const std::vector<PastResult>& scans,
                const MaskedFields& masks, std::vector<CheckResult>& checks);

/// Erases from the trends each figure that is masked in a scan's stored result, and its limits.
void hide_in_trends(const Database& database, int64_t lineage, int64_t scan, const Result& stored);

}  // namespace sluice::history
