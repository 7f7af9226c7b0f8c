// The browsers that have signed in to a suite's service. Only a hash of each one's secret is stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "history/database.h"

namespace sluice::history {

constexpr int64_t kSessionSeconds = int64_t{14} * 24 * 60 * 60;
constexpr int64_t kMostSessionsOfToken = 100;

struct Session {
  /// The name of the token that was traded for it. Empty for the service's own, which is not in the history.
  std::string token;
  /// For the service's own token, what ties the session to it.
  std::string proof;
};

/// Deletes those that have expired, and the oldest of its token if that has too many.
void start_session(const Database& database, const std::string& suite, const std::string& secret,
                   const Session& session);
/// Unset if it has ended.
std::optional<Session> session_with_secret(const Database& database, const std::string& suite,
                                           const std::string& secret);
void end_session(const Database& database, const std::string& secret);
void end_sessions_of(const Database& database, const std::string& suite, const std::string& token);

}  // namespace sluice::history
