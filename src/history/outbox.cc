#include "history/outbox.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/digest.h"
#include "base/os/process.h"
#include "history/row_identity.h"
#include "result/json.h"

namespace sluice::history {
namespace {

constexpr int64_t kClaimSeconds = 180;
constexpr int64_t kWeekSeconds = int64_t{7} * 86'400;
constexpr size_t kDigitsOfMark = 6;

bool has_died(const std::string& host, int64_t process) {
  return host == os::host_name() && kill(static_cast<pid_t>(process), 0) != 0 && errno == ESRCH;
}

}  // namespace

std::string Outbox::mark_of(const std::string& destination) const {
  return keyed_digest(key_of(database_), destination).substr(0, kDigitsOfMark);
}

PendingAlert Outbox::post(PendingAlert alert) const {
  alert.id = database_.next_id("outbox");
  database_("INSERT INTO outbox VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)", alert.id, env_, suite_,
            alert.channel, alert.destination, alert.scan, write_part(alert.changes), present_.clock,
            seconds_on_clock() + kClaimSeconds, os::host_name(), getpid());
  return alert;
}

std::vector<PendingAlert> Outbox::claim() const {
  std::vector<PendingAlert> alerts;
  for (const Row& row : database_(R"(
      SELECT id, channel, destination, scan, changes, claimed_until, claiming_host, claiming_process FROM outbox
      WHERE env = ?1 AND suite = ?2 ORDER BY id)",
                                  env_, suite_)) {
    if (row.number(5) > seconds_on_clock() && !has_died(row.text(6), row.number(7))) continue;
    database_("UPDATE outbox SET claimed_until = ?2, claiming_host = ?3, claiming_process = ?4 WHERE id = ?1",
              row.number(0), seconds_on_clock() + kClaimSeconds, os::host_name(), getpid());
    alerts.push_back(
        {row.number(0), row.text(1), row.text(2), row.number(3), read_part<std::vector<Change>>(row.text(4))});
  }
  return alerts;
}

size_t Outbox::drop_stale() const {
  return database_("DELETE FROM outbox WHERE env = ?1 AND suite = ?2 AND made_at < ?3 RETURNING id", env_, suite_,
                   present_.clock - kWeekSeconds)
      .size();
}

void remove_alert(const Database& database, int64_t id) { database("DELETE FROM outbox WHERE id = ?1", id); }

void release_alert(const Database& database, int64_t id) {
  database("UPDATE outbox SET claimed_until = 0 WHERE id = ?1", id);
}

}  // namespace sluice::history
