// What the command knows of the service, which is in a library of its own.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "history/tokens.h"

namespace sluice::server {

/// Which suite is served, and with which history. They mean what they do for `sluice check`.
struct SuiteOptions {
  /// Empty for `./sluice.yaml`, or for no suite at all if there is no such file and `history` is set.
  std::string suite;
  std::string history;
  std::string env;
  std::map<std::string, std::string> vars;
};

struct ScanOptions {
  /// A span such as `15m` between scans of every table. Empty for none.
  std::string every;
  bool publish = false;
  /// As in Options.
  unsigned threads = 0;
  std::string memory_limit;
};

struct NetworkOptions {
  std::string host = "127.0.0.1";
  /// 0 for any that is free.
  uint16_t port = 8417;
  /// PEM files. Both or neither.
  std::string tls_cert;
  std::string tls_key;
  /// Whether a proxy in front provides TLS.
  bool behind_proxy = false;
  /// Such as `https://data.example.com`, by which users reach the service.
  std::vector<std::string> urls;
};

struct ServeOptions {
  SuiteOptions suite;
  ScanOptions scans;
  NetworkOptions network;
};

/// What libsluice_server exports as `sluice_server`. Each throws Error if it cannot start.
struct ServerPlugin {
  /// Until SIGINT or SIGTERM. `greet` is given the line that says where it is.
  void (*serve)(const ServeOptions& options, void (*greet)(std::string_view line));
  /// The life of a child process that the service has started. Returns its exit status.
  int (*run_child)();
  /// Returns the token, which is not stored.
  std::string (*add_token)(const SuiteOptions& suite, const std::string& name, const std::string& role);
  std::vector<history::Token> (*list_tokens)(const SuiteOptions& suite);
  void (*remove_token)(const SuiteOptions& suite, const std::string& name);
};

}  // namespace sluice::server
