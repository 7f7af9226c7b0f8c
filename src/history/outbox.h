// Alerts are stored with their scans, and stay until they are delivered, so that none is lost with a run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/database.h"
#include "history/present.h"
#include "result/change.h"

namespace sluice::history {

/// One that this run has claimed. No other sends it, unless this one dies or is silent for some minutes.
struct PendingAlert {
  int64_t id = 0;
  /// A Channel's name.
  std::string channel;
  /// From Outbox::mark_of().
  std::string destination;
  int64_t scan = 0;
  std::vector<Change> changes;
};

/// Of one suite in one env.
class Outbox {
 public:
  Outbox(const Database& database, std::string env, std::string suite, const Present& present)
      : database_(database), env_(std::move(env)), suite_(std::move(suite)), present_(present) {}

  /// Tells one destination from another, and is too short to give it away.
  [[nodiscard]] std::string mark_of(const std::string& destination) const;

  /// Gives it its `id`.
  [[nodiscard]] PendingAlert post(PendingAlert alert) const;
  /// Those that earlier runs did not deliver, oldest first.
  [[nodiscard]] std::vector<PendingAlert> claim() const;
  /// Gives up on those that are more than a week old. Returns how many there were.
  [[nodiscard]] size_t drop_stale() const;

 private:
  const Database& database_;
  std::string env_;
  std::string suite_;
  const Present& present_;
};

void remove_alert(const Database& database, int64_t id);
/// Leaves it to the next run.
void release_alert(const Database& database, int64_t id);

}  // namespace sluice::history
