#include "server/access/named_tokens.h"

#include "base/fail.h"
#include "base/text.h"
#include "history/present.h"
#include "report/escape.h"
#include "server/past/workspace.h"

namespace sluice::server {
namespace {

constexpr size_t kLongestName = 64;

void require_fit_name(const std::string& name) {
  const bool is_plain = is_utf8(name) && printable(name) == name && trim_unicode(name) == name;
  if (!is_plain || name.empty() || count_code_points(name) > kLongestName)
    fail("a token's name must have 1 to {} printable characters, with no space at either end", kLongestName);
}

}  // namespace

std::string add_named_token(const SuiteOptions& suite, const std::string& name, const std::string& role) {
  require_fit_name(name);
  if (role != "viewer" && role != "editor") fail("--role must be viewer or editor, not {}", quote(role));
  const Workspace workspace(suite);
  const history::Present present = history::Present::from("", "");
  const history::Token token{name, role, present.user, history::time_text(present.clock)};
  return workspace.write(present.user,
                         [&](const Visit& visit) { return add_token(visit.database, workspace.suite_key(), token); });
}

std::vector<history::Token> list_named_tokens(const SuiteOptions& suite) {
  const Workspace workspace(suite);
  return workspace.read([&](const Visit& visit) { return tokens_of(visit.database, workspace.suite_key()); });
}

void remove_named_token(const SuiteOptions& suite, const std::string& name) {
  require_fit_name(name);
  const Workspace workspace(suite);
  workspace.write("", [&](const Visit& visit) { remove_token(visit.database, workspace.suite_key(), name); });
}

}  // namespace sluice::server
