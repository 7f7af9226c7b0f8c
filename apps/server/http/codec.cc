// The only file that includes Boost.Beast, which is slow to compile.
#include "server/http/codec.h"

#include <array>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>
#include <ctime>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "server/http/limits.h"
#include "server/http/urls.h"

namespace sluice::server {
namespace {

namespace http = boost::beast::http;

[[noreturn]] void refuse_size(int status, std::string_view what, size_t most_bytes) {
  throw HttpError(status, format("{} longer than {} KiB", what, most_bytes / 1024));
}

std::string date_of_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &parts))};
}

void copy_headers(const http::fields& fields, Request& request) {
  for (const auto& field : fields) {
    const auto [entry, is_new] = request.headers.try_emplace(lower(field.name_string()));
    if (!is_new) entry->second += entry->first == "cookie" ? "; " : ", ";
    entry->second += field.value();
  }
}

}  // namespace

struct RequestReader::Parser : http::request_parser<http::string_body> {
  /// Returns how many bytes it took.
  size_t take(std::string& bytes) {
    boost::system::error_code problem;
    const size_t used = put(boost::asio::const_buffer(bytes.data(), bytes.size()), problem);
    bytes.erase(0, used);
    if (problem == http::error::header_limit) refuse_size(431, "the address and the headers are", limits::kHeadBytes);
    if (problem && problem != http::error::need_more)
      throw HttpError(400, "the request is not valid HTTP/1.1: " + problem.message());
    return used;
  }
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {
  parser_->header_limit(limits::kHeadBytes);
  parser_->body_limit(boost::none);
}

RequestReader::~RequestReader() = default;

bool RequestReader::take_head(std::string& bytes, Request& request) {
  if (!bytes.empty()) parser_->take(bytes);
  if (!parser_->is_header_done()) return false;
  const auto& head = parser_->get();
  request.method = head.method_string();
  request.target = head.target();
  if (request.target.size() > limits::kTargetBytes) refuse_size(414, "the address is", limits::kTargetBytes);
  copy_headers(head, request);
  // A proxy might take such a body to end elsewhere.
  const auto encoding = request.headers.find("transfer-encoding");
  if (encoding != request.headers.end() && !boost::beast::iequals(encoding->second, "chunked"))
    throw HttpError(400, "the only Transfer-Encoding that is taken is chunked");
  read_target(request);
  return true;
}

void RequestReader::limit_body(size_t most_bytes) {
  body_limit_ = most_bytes;
  if (parser_->content_length().value_or(0) > body_limit_) refuse_size(413, "the body is", body_limit_);
  parser_->eager(true);
}

bool RequestReader::take_body(std::string& bytes, Request& request) {
  if (!bytes.empty()) body_bytes_ += parser_->take(bytes);
  if (body_bytes_ + (is_done() ? 0 : bytes.size()) > body_limit_) refuse_size(413, "the body is", body_limit_);
  if (is_done()) request.body = std::move(parser_->get().body());
  return is_done();
}

bool RequestReader::is_done() const { return parser_->is_done(); }

bool RequestReader::expects_continue() const {
  return parser_->get().version() == 11 && boost::beast::iequals(parser_->get()[http::field::expect], "100-continue");
}

bool RequestReader::keeps_alive() const { return is_done() && parser_->keep_alive(); }

std::string bytes_of(const Response& response, const Request& request, bool keeps_alive) {
  const std::string_view reason = http::obsolete_reason(http::int_to_status(response.status));
  std::string bytes = format("HTTP/1.1 {} {}\r\n", response.status, reason);
  const auto add = [&](std::string_view name, std::string_view value) {
    bytes.append(name).append(": ").append(printable(value)).append("\r\n");
  };
  const bool may_have_body = response.status != 204 && response.status != 304;
  if (may_have_body) add("Content-Length", std::to_string(response.body.size()));
  if (!response.content_type.empty()) add("Content-Type", response.content_type);
  add("Date", date_of_now());
  add("Connection", keeps_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers) add(name, value);
  bytes += "\r\n";
  if (may_have_body && request.method != "HEAD") bytes += response.body;
  return bytes;
}

}  // namespace sluice::server
