// Requests and responses as handlers see them, with nothing of the library that carries them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sluice/error.h"

namespace sluice::server {

/// Each may do all that those before it may.
enum class Role { Anyone, Viewer, Editor };

struct User {
  std::string name;
  Role role = Role::Anyone;

  [[nodiscard]] bool may_edit() const { return role == Role::Editor; }
};

/// Its segments, query and captures are decoded, and are UTF-8 with no NUL.
struct Request {
  std::string method;
  /// The path and the query as they were sent.
  std::string target;
  std::vector<std::string> segments;
  /// In order. A key may come twice.
  std::vector<std::pair<std::string, std::string>> query;
  /// By name in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  User user;
  /// What stood for each `{name}` of the route.
  std::map<std::string, std::string> captures;

  /// Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] bool is_for_api() const { return !segments.empty() && segments[0] == "api"; }
};

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;

  static Response json(std::string body, int status = 200) { return {status, "application/json", std::move(body)}; }
  static Response html(std::string body, int status = 200) {
    return {status, "text/html; charset=utf-8", std::move(body)};
  }
  static Response redirect(std::string location) {
    return {.status = 303, .headers = {{"Location", std::move(location)}}};
  }
};

/// A refusal. The API answers it with `{"error": message, "key": key or null}`, and a page with a page. Any other Error
/// that a handler throws is the service's own trouble, and is answered with 500.
class HttpError : public Error {
 public:
  HttpError(int status, const std::string& message, std::string key = "")
      : Error(message), status_(status), key_(std::move(key)) {}

  [[nodiscard]] int status() const { return status_; }
  /// The key of the body, the query or the path that is at fault.
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  int status_;
  std::string key_;
};

[[noreturn]] inline void refuse_key(const std::string& key, const std::string& message) {
  throw HttpError(400, message, key);
}

Response error_as_json(const HttpError& error);

/// For one segment of a path, or a key or a value of a query.
std::string url_encoded(std::string_view text);

}  // namespace sluice::server
