#include "history/sessions.h"

#include "base/digest.h"
#include "history/present.h"

namespace sluice::history {
namespace {

std::string hash_of_session(const std::string& secret) { return keyed_digest(secret, "session"); }

}  // namespace

void start_session(const Database& database, const std::string& suite, const std::string& secret,
                   const Session& session) {
  const int64_t now = seconds_on_clock();
  database("DELETE FROM sessions WHERE ends_at <= ?1", now);
  database("INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6)", database.next_id("sessions"),
           hash_of_session(secret), suite, session.token, session.proof, now + kSessionSeconds);
  database(R"(
    DELETE FROM sessions WHERE suite = ?1 AND token = ?2
      AND id NOT IN (SELECT id FROM sessions WHERE suite = ?1 AND token = ?2 ORDER BY id DESC LIMIT ?3))",
           suite, session.token, kMostSessionsOfToken);
}

std::optional<Session> session_with_secret(const Database& database, const std::string& suite,
                                           const std::string& secret) {
  const std::optional<Row> row =
      database.first_row("SELECT token, proof FROM sessions WHERE hash = ?1 AND suite = ?2 AND ends_at > ?3",
                         hash_of_session(secret), suite, seconds_on_clock());
  if (!row) return std::nullopt;
  return Session{row->text(0), row->text(1)};
}

void end_session(const Database& database, const std::string& secret) {
  database("DELETE FROM sessions WHERE hash = ?1", hash_of_session(secret));
}

void end_sessions_of(const Database& database, const std::string& suite, const std::string& token) {
  database("DELETE FROM sessions WHERE suite = ?1 AND token = ?2", suite, token);
}

}  // namespace sluice::history
