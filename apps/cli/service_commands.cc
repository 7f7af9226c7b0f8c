#include "cli/service_commands.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "cli/console.h"
#include "report/escape.h"
#include "server/entry.h"
#include "store/plugin_library.h"

namespace sluice {
namespace {

const server::ServerPlugin& service() {
  return *static_cast<const server::ServerPlugin*>(plugin_table(Plugin::Server, "sluice_server"));
}

server::SuiteOptions suite_options_of(const CommandLine& line) {
  return {.suite = line.suite, .history = line.options.history, .env = line.options.env, .vars = line.options.vars};
}

const std::string& token_name_in(const CommandLine& line) {
  if (line.operands.size() != 2) fail("`sluice token {}` takes one name", line.operands[0]);
  return line.operands[1];
}

/// Standard output has only the token, for a script to take.
void add_token(const CommandLine& line) {
  const std::string& name = token_name_in(line);
  if (line.role.empty()) fail("a token needs a role: give --role viewer or --role editor");
  print(service().add_token(suite_options_of(line), name, line.role) + "\n");
  print_aside(format("That is the {}'s token of {}. It cannot be shown again.\n", line.role, name));
}

void list_tokens(const CommandLine& line) {
  line.refuse({"--role"}, "`sluice token list`");
  if (line.operands.size() > 1) fail("`sluice token list` takes no name");
  const std::vector<history::Token> tokens = service().list_tokens(suite_options_of(line));
  if (tokens.empty()) print("There are no named tokens. `sluice token add NAME --role viewer` makes one.\n");
  size_t width = 0;
  for (const history::Token& token : tokens) width = std::max(width, display_width(token.name));
  for (const history::Token& token : tokens) {
    const std::string name = token.name + std::string(width - display_width(token.name), ' ');
    print(printable(format("{}  {}  added {} by {}", name, token.role, token.added_at, token.added_by)) + "\n");
  }
}

void remove_token(const CommandLine& line) {
  line.refuse({"--role"}, "`sluice token remove`");
  const std::string& name = token_name_in(line);
  service().remove_token(suite_options_of(line), name);
  print(format("The token of {} is removed, and its sessions have ended.\n", name));
}

}  // namespace

void run_serve(const CommandLine& line) {
  const server::ScanOptions scans{.every = line.every,
                                  .publish = line.publish,
                                  .threads = line.options.threads,
                                  .memory_limit = line.options.memory_limit};
  service().serve({suite_options_of(line), scans, line.network}, print);
}

int run_serve_child() { return service().run_child(); }

void run_token(const CommandLine& line) {
  const std::string& action = line.operands.at(0);
  if (action == "add") {
    add_token(line);
  } else if (action == "list") {
    list_tokens(line);
  } else if (action == "remove") {
    remove_token(line);
  } else {
    fail("`sluice token` takes add, list or remove, not {}", quote(action));
  }
}

}  // namespace sluice
