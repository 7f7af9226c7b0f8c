// HTTP/1.1 as bytes, apart from how they travel.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "server/http/message.h"

namespace sluice::server {

/// Reads one request. Each `take` removes what it uses from the front of `bytes`, returns whether it has had enough,
/// and throws HttpError for what is malformed or too long.
class RequestReader {
 public:
  RequestReader();
  RequestReader(const RequestReader&) = delete;
  RequestReader& operator=(const RequestReader&) = delete;
  ~RequestReader();

  bool take_head(std::string& bytes, Request& request);
  /// After the head. Throws HttpError if that has announced more.
  void limit_body(size_t most_bytes);
  bool take_body(std::string& bytes, Request& request);

  /// Whether all of the request has been taken.
  [[nodiscard]] bool is_done() const;
  /// Whether the client waits to be asked for its body.
  [[nodiscard]] bool expects_continue() const;
  /// Whether another request may follow.
  [[nodiscard]] bool keeps_alive() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  size_t body_limit_ = 0;
  size_t body_bytes_ = 0;
};

/// For HEAD it leaves the body out.
std::string bytes_of(const Response& response, const Request& request, bool keeps_alive);

}  // namespace sluice::server
