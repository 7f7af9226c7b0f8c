// Alerts are stored with their scans, and stay until they are delivered, so that none is lost with a run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/database.h"
#include "history/present.h"
#include "result/change.h"

namespace sluice::history {

struct Recipient {
  std::string env;
  std::string suite;
  /// A Channel's name.
  std::string channel;
};

/// One that this run has claimed. No other run sends it, unless this one ends without a word for ten minutes.
struct PendingAlert {
  int64_t id = 0;
  int64_t scan = 0;
  std::vector<Change> changes;
};

PendingAlert post_alert(const Database& database, const Recipient& recipient, int64_t scan, std::vector<Change> changes,
                        const Present& present);

/// Those that earlier runs could not deliver, oldest first.
std::vector<PendingAlert> claim_alerts(const Database& database, const Recipient& recipient, const Present& present);
/// Gives up on those of a suite that are more than a week old. Returns how many there were.
int64_t drop_stale_alerts(const Database& database, const std::string& env, const std::string& suite,
                          const Present& present);

void remove_alert(const Database& database, int64_t id);
/// Leaves it to the next run.
void release_alert(const Database& database, int64_t id);

}  // namespace sluice::history
