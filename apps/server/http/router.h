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

}  // namespace sluice::server
