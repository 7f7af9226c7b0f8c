#include "history/tokens.h"

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "history/sessions.h"

namespace sluice::history {
namespace {

constexpr std::string_view kSelectTokens = "SELECT name, role, added_by, added_at FROM tokens WHERE suite = ?1";

Token token_in(const Row& row) { return {row.text(0), row.text(1), row.text(2), row.text(3)}; }

std::optional<Token> token_in(const std::optional<Row>& row) {
  return row ? std::optional(token_in(*row)) : std::nullopt;
}

/// A secret is random and long, so its hash need not be slow.
std::string hash_of_token(const std::string& secret) { return keyed_digest(secret, "token"); }

}  // namespace

std::string add_token(const Database& database, const std::string& suite, const Token& token) {
  if (token_named(database, suite, token.name))
    fail("there is already a token named {}; remove it first, or choose another name", quote(token.name));
  std::string secret = "sluice_" + random_key();
  database("INSERT INTO tokens VALUES (?1, ?2, ?3, ?4, ?5, ?6)", suite, token.name, hash_of_token(secret), token.role,
           token.added_by, token.added_at);
  return secret;
}

void remove_token(const Database& database, const std::string& suite, const std::string& name) {
  if (!token_named(database, suite, name)) fail("there is no token named {}; see `sluice token list`", quote(name));
  database("DELETE FROM tokens WHERE suite = ?1 AND name = ?2", suite, name);
  end_sessions_of(database, suite, name);
}

std::vector<Token> tokens_of(const Database& database, const std::string& suite) {
  std::vector<Token> tokens;
  for (const Row& row : database(format("{} ORDER BY name", kSelectTokens), suite)) tokens.push_back(token_in(row));
  return tokens;
}

std::optional<Token> token_named(const Database& database, const std::string& suite, const std::string& name) {
  return token_in(database.first_row(format("{} AND name = ?2", kSelectTokens), suite, name));
}

std::optional<Token> token_with_secret(const Database& database, const std::string& suite, const std::string& secret) {
  return token_in(database.first_row(format("{} AND hash = ?2", kSelectTokens), suite, hash_of_token(secret)));
}

}  // namespace sluice::history
