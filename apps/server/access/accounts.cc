#include "server/access/accounts.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <cstdlib>

#include "base/digest.h"
#include "base/fail.h"
#include "history/present.h"
#include "history/sessions.h"
#include "history/tokens.h"

namespace sluice::server {
namespace {

constexpr size_t kShortestToken = 16;

/// In a time that tells nothing of where they differ.
bool are_same_digests(const std::string& a, const std::string& b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

User user_of(const std::optional<history::Token>& token) {
  if (!token) return {};
  return {token->name, token->role == "editor" ? Role::Editor : Role::Viewer};
}

}  // namespace

OwnToken OwnToken::from_environment() {
  const char* variable = std::getenv("SLUICE_TOKEN");
  if (variable == nullptr || *variable == '\0') return {.secret = random_key(), .is_made = true};
  const std::string secret = variable;
  if (secret.size() < kShortestToken)
    fail("SLUICE_TOKEN must have at least {} characters; `openssl rand -hex 32` makes a good one", kShortestToken);
  if (!std::ranges::all_of(secret, [](char c) { return c > ' ' && c <= '~'; }))
    fail("SLUICE_TOKEN must be ASCII, with no space or line break");
  return {.secret = secret};
}

Accounts::Accounts(const Workspace& workspace, std::string own_token)
    : workspace_(workspace),
      own_token_(std::move(own_token)),
      owner_{history::Present::from("", "").user, Role::Editor} {}

User Accounts::user_of_token(const std::string& token) const {
  if (token.empty()) return {};
  if (is_own(token)) return owner_;
  return workspace_.read(
      [&](const Visit& visit) { return user_of(token_with_secret(visit.database, workspace_.suite_key(), token)); });
}

User Accounts::user_of_session(const std::string& session) const {
  if (session.empty()) return {};
  return workspace_.read([&](const Visit& visit) -> User {
    const std::optional<history::Session> found = session_with_secret(visit.database, workspace_.suite_key(), session);
    if (!found) return {};
    if (found->token.empty()) return are_same_digests(found->proof, proof_for(session)) ? owner_ : User();
    return user_of(token_named(visit.database, workspace_.suite_key(), found->token));
  });
}

std::optional<std::string> Accounts::sign_in(const std::string& token) const {
  // A stranger never makes the history's writers wait.
  const User user = user_of_token(token);
  if (user.role == Role::Anyone) return std::nullopt;
  const std::string secret = random_key();
  return workspace_.write(user.name, [&](const Visit& visit) -> std::optional<std::string> {
    const std::optional<history::Token> named = token_with_secret(visit.database, workspace_.suite_key(), token);
    if (!named && !is_own(token)) return std::nullopt;
    const auto session = named ? history::Session{.token = named->name} : history::Session{.proof = proof_for(secret)};
    start_session(visit.database, workspace_.suite_key(), secret, session);
    return secret;
  });
}

void Accounts::sign_out(const std::string& session) const {
  const User user = user_of_session(session);
  if (user.role == Role::Anyone) return;
  workspace_.write(user.name, [&](const Visit& visit) { end_session(visit.database, session); });
}

bool Accounts::is_own(const std::string& token) const {
  return are_same_digests(keyed_digest(own_token_, token), keyed_digest(own_token_, own_token_));
}

/// It is keyed by the session's secret, which is not stored, so the history cannot be used to test guesses at a token.
std::string Accounts::proof_for(const std::string& session) const { return keyed_digest(session, own_token_); }

}  // namespace sluice::server
