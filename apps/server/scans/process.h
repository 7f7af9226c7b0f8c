// A child process of the service.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/os/descriptor.h"
#include "server/scans/tether.h"

namespace sluice::server {

/// The path of this program. A child is whatever is there when it starts: the running file's own libraries may be gone
/// after an upgrade.
std::string own_program();

/// The thread that makes it must outlive it, since the child dies with that thread.
class Process {
 public:
  /// Starts `program serve-child`. Throws Error if it cannot.
  explicit Process(const std::string& program);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] Tether& tether() { return tether_; }

  /// Asks it to stop, gives it a second to clear up, and kills it. Returns how it ended, as words that follow "its
  /// process".
  std::string end();

 private:
  struct Sockets;
  Process(const std::string& program, Sockets sockets);

  Descriptor socket_;
  Tether tether_;
  /// Unset once it has been reaped.
  std::optional<pid_t> id_;
};

}  // namespace sluice::server
