// Takes a request from its head to its response: past the guards, and to its handler.
#pragma once

#include <optional>

#include "server/access/accounts.h"
#include "server/access/site.h"
#include "server/http/router.h"

namespace sluice::server {

/// Each has threads of its own, so that requests that block hold up only their own kind.
enum class Lane {
  /// What takes no token and changes nothing, such as `/healthz`.
  Open,
  Reading,
  Changing,
};

struct Exchange {
  Request request;
  /// Null if there is none for it.
  const Route* route = nullptr;
  Response response;
  /// Whether the connection must end with it.
  bool is_last = false;
};

/// Any thread may use it. Its steps come in this order.
class Dispatcher {
 public:
  Dispatcher(Routes routes, const Site& site, const Accounts& accounts)
      : router_(std::move(routes)), site_(site), accounts_(accounts) {}

  /// Never blocks. Throws HttpError for a foreign host.
  Lane route(Exchange& exchange) const;
  /// Needs no body, and never throws. Sets the user and returns true, or else sets the response.
  bool admit(Exchange& exchange) const;
  /// Sets the response, and never throws.
  void answer(Exchange& exchange) const;
  void add_safety_headers(Response& response) const;

 private:
  /// The response of a request that is not to reach a handler.
  std::optional<Response> screen(Request& request, const Route* route) const;
  void identify(Request& request) const;
  [[nodiscard]] Response lack_of_route(const Request& request) const;

  Router router_;
  const Site& site_;
  const Accounts& accounts_;
};

}  // namespace sluice::server
