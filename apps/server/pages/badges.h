// What each state is called, and how it looks. These are views for files/badge.html: a `text`, and a `look`, for which
// app.css has a colour and a sign.
#pragma once

#include <nlohmann/json.hpp>

#include "report/templates.h"
#include "server/past/scans.h"
#include "server/past/tables.h"
#include "sluice/history.h"

namespace sluice::server {

View badge_view(const char* look, const char* text);

View badge_of(const TableInScan& scan);
View badge_of(const TableState& table);
View badge_of(const ScanSummary& scan);
View badge_of(BatchStanding::State state);
View badge_of(Status status);
View badge_of(AnomalyStatus status);
View badge_of(GrantedWaiver::State state);

}  // namespace sluice::server
