#include "gate/alerts.h"

#include <algorithm>
#include <set>

#include "history/redact.h"
#include "notify/alert.h"
#include "notify/routing.h"

namespace sluice {
namespace {

bool is_end_of_run_error(const Change& change) {
  return change.table.empty() && change.kind == Change::Kind::Recovered;
}
bool is_run_error(const Change& change) { return change.table.empty() && change.kind != Change::Kind::Recovered; }

/// What is said later of a check stands for what was said of it before. A run that fails again, after it has said that
/// the last one's error was over, has news of neither.
std::vector<Change> with_later(std::vector<Change> changes, std::vector<Change> later) {
  if (std::ranges::any_of(changes, is_end_of_run_error) && std::ranges::any_of(later, is_run_error)) {
    std::erase_if(changes, is_end_of_run_error);
    std::erase_if(later, is_run_error);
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

  /// As one message, with the report of the last. Returns whether it was delivered.
  bool send(const Channel& channel, const std::vector<history::PendingAlert>& alerts, Result result) {
    result = part_for(channel, std::move(result));
    Alert alert{channel.rows ? std::move(result) : history::without_cells(std::move(result)), {}, is_lasting_};
    for (const history::PendingAlert& pending : alerts)
      alert.changes = with_later(std::move(alert.changes), pending.changes);
    if (alert.changes.empty()) alert.changes = alerts.back().changes;
    if (!is_lasting_) forget_numbers(alert);
    const std::optional<std::string> problem = deliver(channel, alert, resources_);
    if (problem) {
      warnings_.push_back(format("the alert of scan #{} was not delivered to {}: {}{}", alerts.back().scan,
                                 channel.name, *problem, is_lasting_ ? "; the next scan tries again" : ""));
      return false;
    }
    history::Transaction transaction(database_, history::Access::Write);
    for (const history::PendingAlert& pending : alerts) history::remove_alert(database_, pending.id);
    transaction.commit();
    for (const history::PendingAlert& pending : alerts) delivered_.insert(pending.id);
    return true;
  }

  /// In order, as far as they go. Returns the rest.
  std::vector<history::PendingAlert> send_earlier(const Channel& channel, const SuiteIdentity& suite,
                                                  std::vector<history::PendingAlert> alerts) {
    while (!alerts.empty() && send(channel, {alerts.front()}, stored_report(suite, alerts.front().scan)))
      alerts.erase(alerts.begin());
    return alerts;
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

  [[nodiscard]] Result stored_report(const SuiteIdentity& suite, int64_t scan) const {
    const history::Transaction transaction(database_, history::Access::Read);
    return history::result_of_scan(database_, scan, {.env = suite.env, .suite = suite.key}, reader_);
  }

 private:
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

RunAlerts::RunAlerts(std::vector<Channel> channels, SuiteIdentity suite) : suite_(std::move(suite)) {
  for (Channel& channel : channels) queues_.push_back({std::move(channel)});
}

RunAlerts::Queue* RunAlerts::queue_for(const history::PendingAlert& alert) {
  Queue* best = nullptr;
  std::pair<bool, bool> best_match;
  for (Queue& queue : queues_) {
    const std::pair match(queue.destination == alert.destination, queue.channel.name == alert.channel);
    if (match <= best_match) continue;
    best = &queue;
    best_match = match;
  }
  return best;
}

/// A scan that is recorded again under its number has a new report, so what was still to be told of it is told with
/// that.
void RunAlerts::post_own(const history::Database& database, const history::Outbox& outbox,
                         const history::RecordedScan& scan, Queue& queue) {
  if (queue.own) queue.earlier.push_back(*std::exchange(queue.own, std::nullopt));
  std::vector<Change> changes;
  for (const history::PendingAlert& alert : queue.earlier) {
    if (alert.scan != scan.id) continue;
    changes = with_later(std::move(changes), alert.changes);
    history::remove_alert(database, alert.id);
  }
  std::erase_if(queue.earlier, [&](const history::PendingAlert& alert) { return alert.scan == scan.id; });
  changes = changes_for(queue.channel, with_later(std::move(changes), scan.changes));
  if (!changes.empty())
    queue.own = outbox.post({0, queue.channel.name, queue.destination, scan.id, std::move(changes)});
}

void RunAlerts::post(const history::Database& database, const history::RecordedScan& scan,
                     const history::Present& present, std::vector<std::string>& warnings) {
  if (!has_channels()) return;
  report_ = scan.report;
  const history::Outbox outbox(database, suite_.env, suite_.key, present);
  if (const size_t stale = outbox.drop_stale(); stale > 0)
    warnings.push_back(format("gave up on {} that could not be delivered for a week", counted(stale, "alert")));
  for (Queue& queue : queues_) queue.destination = outbox.mark_of(queue.channel.url + join(queue.channel.to, ","));
  for (history::PendingAlert& alert : outbox.claim()) {
    Queue* queue = queue_for(alert);
    if (queue != nullptr) alert.changes = changes_for(queue->channel, std::move(alert.changes));
    if (queue == nullptr || alert.changes.empty()) {
      history::remove_alert(database, alert.id);
    } else {
      queue->earlier.push_back(std::move(alert));
    }
  }
  std::vector<Channel> channels;
  for (Queue& queue : queues_) {
    post_own(database, outbox, scan, queue);
    channels.push_back(queue.channel);
  }
  if (std::string unheard = say_unheard(channels, scan.changes); !unheard.empty())
    warnings.push_back(std::move(unheard));
}

void RunAlerts::forget_posted() {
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
      std::vector<history::PendingAlert> left = queue.earlier;
      warn_if_it_fails(warnings, [&] { left = courier.send_earlier(queue.channel, suite_, queue.earlier); });
      if (!queue.own) continue;
      // Old alerts must neither hold up today's nor come after it, so what is left of them goes with it.
      // One message tells of one batch.
      warn_if_it_fails(warnings, [&] {
        std::erase_if(left, [&](const history::PendingAlert& alert) {
          return courier.stored_report(suite_, alert.scan).scan.batch != report_.scan.batch;
        });
      });
      left.push_back(*queue.own);
      warn_if_it_fails(warnings, [&] { courier.send(queue.channel, left, report_); });
    }
  } catch (const Cancelled&) {
    release();
    throw;
  }
  release();
}

}  // namespace sluice
