#include "gate/alerts.h"

#include <algorithm>
#include <set>

#include "notify/alert.h"

namespace sluice {
namespace {

bool is_of_whole_run(const Change& change) { return change.table.empty(); }

/// A run that fails again after it has said that the last one's error was over has news of neither.
std::vector<Change> with_later(std::vector<Change> changes, std::vector<Change> later) {
  if (std::ranges::any_of(changes, is_of_whole_run) && std::ranges::any_of(later, is_of_whole_run)) {
    std::erase_if(changes, is_of_whole_run);
    std::erase_if(later, is_of_whole_run);
  }
  for (const Change& change : later) {
    std::erase_if(
        changes, [&](const Change& earlier) { return earlier.table == change.table && earlier.check == change.check; });
  }
  changes.insert(changes.end(), later.begin(), later.end());
  return changes;
}

/// Sends alerts, and tells the outbox how each fared.
class Courier {
 public:
  Courier(const history::Database& database, bool is_lasting, const history::Reader& reader, const Resources& resources,
          std::vector<std::string>& warnings)
      : database_(database), is_lasting_(is_lasting), reader_(reader), resources_(resources), warnings_(warnings) {}

  /// Returns whether it was delivered.
  bool send(const Channel& channel, const history::PendingAlert& pending, Result result) {
    Alert alert{channel.rows ? std::move(result) : history::without_cells(std::move(result)), pending.changes,
                is_lasting_};
    if (!is_lasting_) forget_numbers(alert);
    const std::optional<std::string> problem = deliver(channel, alert, resources_);
    if (problem) {
      warnings_.push_back(format("the alert of scan #{} was not delivered to {}: {}{}", pending.scan, channel.name,
                                 *problem, is_lasting_ ? "; the next scan tries again" : ""));
      return false;
    }
    history::Transaction transaction(database_, history::Access::Write);
    history::remove_alert(database_, pending.id);
    transaction.commit();
    delivered_.insert(pending.id);
    return true;
  }

  /// In order, as far as they go.
  void send_earlier(const Channel& channel, const history::Recipient& recipient,
                    const std::vector<history::PendingAlert>& alerts) {
    for (const history::PendingAlert& pending : alerts) {
      if (!send(channel, pending, stored_report(recipient, pending.scan))) return;
    }
  }

  /// Each that was not delivered is left to the next run.
  void release(const std::vector<int64_t>& claimed) const {
    if (claimed.size() == delivered_.size()) return;
    history::Transaction transaction(database_, history::Access::Write);
    for (const int64_t id : claimed) {
      if (!delivered_.contains(id)) history::release_alert(database_, id);
    }
    transaction.commit();
  }

 private:
  [[nodiscard]] Result stored_report(const history::Recipient& recipient, int64_t scan) const {
    const history::Transaction transaction(database_, history::Access::Read);
    return history::result_of_scan(database_, scan, {.env = recipient.env, .suite = recipient.suite}, reader_);
  }

  static void forget_numbers(Alert& alert) {
    for (Change& change : alert.changes) change.anomalies.clear();
    for (TableResult& table : alert.result.tables) {
      for (Anomaly& anomaly : table.anomalies) anomaly.id.reset();
      for (CheckResult& check : table.checks) {
        check.triage.reset();
        check.failing_since.reset();
      }
    }
  }

  const history::Database& database_;
  bool is_lasting_;
  const history::Reader& reader_;
  const Resources& resources_;
  std::vector<std::string>& warnings_;
  std::set<int64_t> delivered_;
};

/// The verdict stands whatever becomes of its alerts.
template <typename Step>
void warn_if_it_fails(std::vector<std::string>& warnings, Step step) {
  try {
    step();
  } catch (const std::exception& problem) {
    warnings.push_back(format("an alert may be late, or may come twice: {}", problem.what()));
  }
}

}  // namespace

RunAlerts::RunAlerts(std::vector<Channel> channels, const SuiteIdentity& suite) {
  for (Channel& channel : channels) {
    history::Recipient recipient{suite.env, suite.key, channel.name};
    queues_.push_back({std::move(channel), std::move(recipient)});
  }
}

void RunAlerts::post(const history::Database& database, const history::RecordedScan& scan,
                     const history::Present& present, std::vector<std::string>& warnings) {
  if (!has_channels()) return;
  changes_ = with_later(std::move(changes_), scan.changes);
  report_ = scan.report;
  const history::Recipient& any = queues_[0].recipient;
  if (const int64_t stale = history::drop_stale_alerts(database, any.env, any.suite, present); stale > 0)
    warnings.push_back(format("gave up on {} that could not be delivered for a week", counted(stale, "alert")));
  for (Queue& queue : queues_) {
    std::ranges::move(history::claim_alerts(database, queue.recipient, present), std::back_inserter(queue.earlier));
    if (queue.own) history::remove_alert(database, queue.own->id);
    queue.own.reset();
    std::vector<Change> wanted = changes_for(queue.channel, changes_);
    if (!wanted.empty())
      queue.own = history::post_alert(database, queue.recipient, scan.id, std::move(wanted), present);
  }
}

void RunAlerts::forget_posted() {
  changes_.clear();
  for (Queue& queue : queues_) {
    queue.earlier.clear();
    queue.own.reset();
  }
}

void RunAlerts::deliver_all(const history::Database& database, bool is_lasting, const history::Reader& reader,
                            const Resources& resources, std::vector<std::string>& warnings) {
  std::vector<int64_t> claimed;
  for (const Queue& queue : queues_) {
    for (const history::PendingAlert& pending : queue.earlier) claimed.push_back(pending.id);
    if (queue.own) claimed.push_back(queue.own->id);
  }
  Courier courier(database, is_lasting, reader, resources, warnings);
  const auto release = [&] { warn_if_it_fails(warnings, [&] { courier.release(claimed); }); };
  try {
    for (const Queue& queue : queues_) {
      warn_if_it_fails(warnings, [&] { courier.send_earlier(queue.channel, queue.recipient, queue.earlier); });
      // An old alert that the channel will never take must not hold up today's.
      if (queue.own) warn_if_it_fails(warnings, [&] { courier.send(queue.channel, *queue.own, report_); });
    }
  } catch (const Cancelled&) {
    release();
    throw;
  }
  release();
}

}  // namespace sluice
