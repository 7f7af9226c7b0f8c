// The alerts of one run: posted with its record, and delivered after its commit.
#pragma once

#include <string>
#include <vector>

#include "base/resources.h"
#include "gate/table_scans.h"
#include "history/outbox.h"
#include "history/record_scan.h"
#include "history/results.h"
#include "suite/channels.h"

namespace sluice {

class RunAlerts {
 public:
  RunAlerts() = default;
  RunAlerts(std::vector<Channel> channels, SuiteIdentity suite);

  [[nodiscard]] bool has_channels() const { return !queues_.empty(); }

  /// Inside the transaction that records the scan: posts what it changed, and claims what earlier runs left. If the
  /// run fails afterwards, its second record adds to the first.
  void post(const history::Database& database, const history::RecordedScan& scan, const history::Present& present,
            std::vector<std::string>& warnings);

  /// After that transaction has failed.
  void forget_posted();

  /// What cannot be delivered adds to `warnings`, and stays for the next run. It throws only what `resources` does to
  /// cancel it. `is_lasting` is false for a database that ends with the run.
  void deliver_all(const history::Database& database, bool is_lasting, const history::Reader& reader,
                   const Resources& resources, std::vector<std::string>& warnings);

 private:
  struct Queue {
    Channel channel;
    /// From Outbox::mark_of().
    std::string destination;
    /// Oldest first.
    std::vector<history::PendingAlert> earlier;
    std::optional<history::PendingAlert> own;
  };

  /// The channel that leads where the alert was to go, or else the one in its place, whose URL may have been mended.
  Queue* queue_for(const history::PendingAlert& alert);
  static void post_own(const history::Database& database, const history::Outbox& outbox,
                       const history::RecordedScan& scan, Queue& queue);

  SuiteIdentity suite_;
  std::vector<Queue> queues_;
  Result report_;
};

}  // namespace sluice
