// The named tokens of a suite's service. Only their hashes are stored.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/database.h"

namespace sluice::history {

struct Token {
  std::string name;
  /// `viewer` or `editor`.
  std::string role;
  std::string added_by;
  /// ISO 8601, UTC.
  std::string added_at;
};

/// Stores a new one, and returns its secret. Throws Error if the name is taken.
std::string add_token(const Database& database, const std::string& suite, const Token& token);
/// With its sessions. Throws Error if there is none.
void remove_token(const Database& database, const std::string& suite, const std::string& name);

/// By name.
std::vector<Token> tokens_of(const Database& database, const std::string& suite);
std::optional<Token> token_named(const Database& database, const std::string& suite, const std::string& name);
std::optional<Token> token_with_secret(const Database& database, const std::string& suite, const std::string& secret);

}  // namespace sluice::history
