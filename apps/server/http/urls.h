// Reads targets, forms and hosts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/http/message.h"

namespace sluice::server {

using Fields = std::vector<std::pair<std::string, std::string>>;

/// Sets its segments and its query. Throws HttpError.
void read_target(Request& request);
/// Of a query, or of the body of a form. Throws HttpError.
Fields read_fields(std::string_view encoded);
/// The first that has the key.
std::optional<std::string> field_of(const Fields& fields, std::string_view key);

/// The target of a request that has been read, less each `key` of its query.
std::string target_without(const Request& request, std::string_view key);
/// Whether a browser that is sent there stays on this site.
bool is_local_target(std::string_view target);

struct Host {
  /// In lower case. An IPv6 address has its brackets.
  std::string name;
  /// Empty if none was given.
  std::string port;
  bool is_address = false;
  bool is_loopback = false;

  /// From a `Host` header. Unset if it is malformed.
  static std::optional<Host> read(std::string_view text);
};

struct Origin {
  /// `http` or `https`.
  std::string scheme;
  /// Without the scheme's usual port.
  Host host;

  /// Unset unless it is a URL with nothing after its host and port but a slash.
  static std::optional<Origin> read(std::string_view text);
  [[nodiscard]] std::string text() const;
};

}  // namespace sluice::server
