// Changes to an anomaly, each of which joins its timeline and keeps the counts by status right.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/database.h"
#include "history/present.h"
#include "sluice/history.h"

namespace sluice::history {

/// `event` has its kind, and perhaps a scan, a status, an assignee and a comment. What it would leave as it is does not
/// count as changed. Throws Error if there is no such anomaly.
void add_event(const Database& database, int64_t anomaly, AnomalyEvent event, const Present& present);

/// Throws Error if it changes nothing, or its assignee is too long for a name.
AnomalyEvent event_of(const TriageRequest& request);

/// Takes back the last change that still stands. Throws Error if there is none.
void undo_last_change(const Database& database, int64_t anomaly, const Present& present);

std::vector<AnomalyEvent> timeline_of(const Database& database, int64_t anomaly);

[[noreturn]] void refuse_unknown_anomaly(const Database& database, int64_t anomaly);

}  // namespace sluice::history
