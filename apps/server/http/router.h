// Which handler answers which request.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/http/message.h"

namespace sluice::server {

/// Any number of threads call it at once, and it may block.
using Handler = std::function<Response(const Request&)>;

struct Route {
  /// A route for GET answers HEAD too.
  std::string method;
  /// Such as `/api/v1/scans/{id}`. Where two match, a fixed segment wins over a `{name}`.
  std::string pattern;
  /// The least that may use it.
  Role role = Role::Editor;
  Handler handler;
};

using Routes = std::vector<Route>;

class Router {
 public:
  explicit Router(Routes routes);

  /// The route for a request, whose captures it sets. Null if there is none.
  const Route* find(Request& request) const;
  /// Those that its path takes, for `Allow`.
  [[nodiscard]] std::vector<std::string> methods_for(const Request& request) const;

 private:
  struct Entry {
    Route route;
    std::vector<std::string> segments;
  };

  /// Those of the one pattern that suits the path best.
  [[nodiscard]] std::vector<const Entry*> entries_for(const Request& request) const;

  /// Of any two that can match one path, the better comes first.
  std::vector<Entry> entries_;
};

}  // namespace sluice::server
