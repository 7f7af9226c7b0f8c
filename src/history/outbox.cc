#include "history/outbox.h"

#include <algorithm>

#include "result/json.h"

namespace sluice::history {
namespace {

constexpr int64_t kClaimSeconds = 600;
constexpr int64_t kWeekSeconds = int64_t{7} * 86'400;

}  // namespace

PendingAlert post_alert(const Database& database, const Recipient& recipient, int64_t scan, std::vector<Change> changes,
                        const Present& present) {
  const int64_t id = database.next_id("outbox");
  database("INSERT INTO outbox VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)", id, recipient.env, recipient.suite,
           recipient.channel, scan, write_part(changes), present.clock, present.clock + kClaimSeconds);
  return {id, scan, std::move(changes)};
}

std::vector<PendingAlert> claim_alerts(const Database& database, const Recipient& recipient, const Present& present) {
  std::vector<PendingAlert> alerts;
  for (const Row& row :
       database(R"(
      UPDATE outbox SET claimed_until = ?5 WHERE env = ?1 AND suite = ?2 AND channel = ?3 AND claimed_until <= ?4
      RETURNING id, scan, changes)",
                recipient.env, recipient.suite, recipient.channel, present.clock, present.clock + kClaimSeconds)) {
    alerts.push_back({row.number(0), row.number(1), read_part<std::vector<Change>>(row.text(2))});
  }
  std::ranges::sort(alerts, {}, &PendingAlert::id);
  return alerts;
}

int64_t drop_stale_alerts(const Database& database, const std::string& env, const std::string& suite,
                          const Present& present) {
  return std::ssize(database("DELETE FROM outbox WHERE env = ?1 AND suite = ?2 AND made_at < ?3 RETURNING id", env,
                             suite, present.clock - kWeekSeconds));
}

void remove_alert(const Database& database, int64_t id) { database("DELETE FROM outbox WHERE id = ?1", id); }

void release_alert(const Database& database, int64_t id) {
  database("UPDATE outbox SET claimed_until = 0 WHERE id = ?1", id);
}

}  // namespace sluice::history
