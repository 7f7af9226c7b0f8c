// The service's socket. One thread moves all the bytes, and others work out the answers.
#pragma once

#include <functional>
#include <memory>

#include "server/entry.h"
#include "server/http/dispatcher.h"

namespace sluice::server {

class Listener {
 public:
  /// Takes the port, and from then on SIGINT and SIGTERM. Throws Error if it cannot, or that would not be safe.
  explicit Listener(const NetworkOptions& options);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  [[nodiscard]] Binding binding() const;

  /// Answers until one of those signals. It then calls `release_handlers`, and waits for those that are under way.
  void run(const Dispatcher& dispatcher, const std::function<void()>& release_handlers);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace sluice::server
