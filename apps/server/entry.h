// What the command knows of the service, which is in a library of its own.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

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
};

struct ServeOptions {
  SuiteOptions suite;
  ScanOptions scans;
  NetworkOptions network;
};

/// What libsluice_server exports as `sluice_server`. Each throws Error if it cannot start.
struct ServerPlugin {
  /// Until SIGINT or SIGTERM.
  void (*serve)(const ServeOptions& options);
  /// The life of a child process that the service has started. Returns its exit status.
  int (*run_child)();
};

}  // namespace sluice::server
