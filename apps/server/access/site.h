// The names by which the service is reached, and the guards against requests that were meant for, or made by, others.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/entry.h"
#include "server/http/urls.h"

namespace sluice::server {

/// Where the service listens.
struct Binding {
  uint16_t port = 0;
  bool is_loopback = true;
  /// As for `0.0.0.0`.
  bool is_everywhere = false;
};

class Site {
 public:
  /// Throws Error for a bad `--url`.
  Site(const NetworkOptions& options, Binding binding);

  /// Its URL on this machine, with no slash at the end.
  [[nodiscard]] std::string address() const;
  /// The first `--url`, or else that.
  [[nodiscard]] std::string public_address() const;

  /// Whether other machines reach it.
  [[nodiscard]] bool is_shared() const { return !binding_.is_loopback || is_behind_proxy_; }
  /// Not on loopback, where it would hold for every other program at `localhost`.
  [[nodiscard]] bool insists_on_tls() const { return has_tls_ && !binding_.is_loopback; }

  /// Throws HttpError for a foreign `Host`, which is how a page that has pointed its own name at this machine comes.
  void require_own_host(const Request& request) const;
  /// Throws HttpError if a browser says that another site's page sent it.
  void require_own_origin(const Request& request) const;

  /// A browser sends a host's cookies to all its ports, so the name has the port that the browser sees.
  [[nodiscard]] std::string cookie_name(const Request& request) const;
  /// For `Set-Cookie`.
  [[nodiscard]] std::string cookie(const Request& request, const std::string& value, int64_t seconds) const;

 private:
  [[nodiscard]] bool is_own(const Host& host) const;
  [[nodiscard]] bool is_own(const Origin& origin, const Request& request) const;

  Binding binding_;
  bool has_tls_;
  bool is_behind_proxy_;
  std::string host_name_;
  std::vector<Origin> urls_;
};

}  // namespace sluice::server
