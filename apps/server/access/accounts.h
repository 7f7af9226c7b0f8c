// Whom a token or a session stands for. It asks the history each time, so a change to the tokens holds at once.
#pragma once

#include <optional>
#include <string>

#include "server/http/message.h"
#include "server/past/workspace.h"

namespace sluice::server {

/// The one token that is not in the history.
struct OwnToken {
  /// `SLUICE_TOKEN`, or else a new one. Throws Error if that is unfit.
  static OwnToken from_environment();

  std::string secret;
  bool is_made = false;
};

/// Any thread may use it. For what is not valid, a user has Role::Anyone.
class Accounts {
 public:
  Accounts(const Workspace& workspace, std::string own_token);

  [[nodiscard]] User user_of_token(const std::string& token) const;
  [[nodiscard]] User user_of_session(const std::string& session) const;

  /// Returns a new session's secret, if the token is valid.
  [[nodiscard]] std::optional<std::string> sign_in(const std::string& token) const;
  void sign_out(const std::string& session) const;

 private:
  [[nodiscard]] bool is_own(const std::string& token) const;
  [[nodiscard]] std::string proof_for(const std::string& session) const;

  const Workspace& workspace_;
  std::string own_token_;
  User owner_;
};

}  // namespace sluice::server
