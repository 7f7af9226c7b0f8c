#include "server/http/dispatcher.h"

#include <cstdio>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "server/access/credentials.h"
#include "server/access/sign_in.h"
#include "server/pages/layout.h"
#include "sluice/run.h"

namespace sluice::server {
namespace {

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

bool only_reads(const Request& request) { return request.method == "GET" || request.method == "HEAD"; }

bool is_at(const Request& request, std::string_view segment) {
  return request.segments.size() == 1 && request.segments[0] == segment;
}

bool is_for_page(const Request& request) {
  return !request.is_for_api() && !is_at(request, "metrics") && !is_at(request, "healthz");
}

bool is_open(const Route* route) { return route != nullptr && route->role == Role::Anyone; }

bool is_json(const Request& request) {
  const std::string type = request.header("content-type");
  return lower(trim(std::string_view(type).substr(0, type.find(';')))) == "application/json";
}

/// The query may hold a token, so it is left out.
void log_failure(const Request& request, std::string_view reason) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  const std::string line = printable(format("{} {}: {}", request.method, path, reason));
  std::fputs(format("sluice: error: {}\n", line).c_str(), stderr);
}

/// What to tell the client of the exception that is being handled. Only an Error is known to hold no secret.
HttpError current_problem(const Request& request) {
  try {
    throw;
  } catch (const HttpError& error) {
    if (error.status() == 500) log_failure(request, error.what());
    return error;
  } catch (const Error& error) {
    log_failure(request, error.what());
    if (request.user.role != Role::Anyone) return {500, error.what()};
  } catch (const std::exception& error) {
    log_failure(request, reason_for(error));
  } catch (...) {
    log_failure(request, "an unknown exception");
  }
  return {500, "the service failed; its log says why"};
}

Response refusal(const Request& request, const HttpError& error) {
  if (!is_for_page(request)) return error_as_json(error);
  try {
    return error_page(request, error);
  } catch (...) {
    return error_as_json(current_problem(request));
  }
}

Response lack_of_token(const Request& request) {
  if (is_for_page(request) && only_reads(request)) return redirect_to_sign_in(request);
  return challenged(refusal(request, {401, "this needs a valid token, sent as `Authorization: Bearer TOKEN`"}));
}

}  // namespace

Lane Dispatcher::route(Exchange& exchange) const {
  Request& request = exchange.request;
  // A load balancer names whatever host it likes.
  const bool is_health_check = is_at(request, "healthz") && site_.is_shared();
  if (!is_health_check) site_.require_own_host(request);
  exchange.route = router_.find(request);
  if (!only_reads(request)) return Lane::Changing;
  return is_open(exchange.route) ? Lane::Open : Lane::Reading;
}

bool Dispatcher::admit(Exchange& exchange) const {
  try {
    std::optional<Response> response = screen(exchange.request, exchange.route);
    if (!response) return true;
    exchange.response = std::move(*response);
  } catch (...) {
    exchange.response = refusal(exchange.request, current_problem(exchange.request));
  }
  return false;
}

void Dispatcher::answer(Exchange& exchange) const {
  try {
    exchange.response = exchange.route->handler(exchange.request);
  } catch (...) {
    exchange.response = refusal(exchange.request, current_problem(exchange.request));
  }
}

void Dispatcher::add_safety_headers(Response& response) const {
  auto& headers = response.headers;
  headers.emplace_back("Content-Security-Policy", kContentPolicy);
  headers.emplace_back("X-Content-Type-Options", "nosniff");
  headers.emplace_back("Cross-Origin-Resource-Policy", "same-origin");
  // Under `no-referrer`, a browser would send our own forms with `Origin: null`.
  headers.emplace_back("Referrer-Policy", "same-origin");
  if (!field_of(headers, "Cache-Control")) headers.emplace_back("Cache-Control", "no-store");
  if (site_.insists_on_tls()) headers.emplace_back("Strict-Transport-Security", "max-age=31536000");
}

std::optional<Response> Dispatcher::screen(Request& request, const Route* route) const {
  if (!only_reads(request)) site_.require_own_origin(request);
  if (is_open(route)) return std::nullopt;
  if (is_for_page(request) && only_reads(request) && field_of(request.query, "token"))
    return sign_in_by_link(request, site_, accounts_);
  identify(request);
  if (request.user.role == Role::Anyone) return lack_of_token(request);
  if (route == nullptr) return lack_of_route(request);
  if (route->role == Role::Editor && !request.user.may_edit())
    throw HttpError(403, "this needs an editor's token, and yours is a viewer's");
  return std::nullopt;
}

void Dispatcher::identify(Request& request) const {
  request.user = accounts_.user_of_token(bearer_token(request));
  if (request.user.role != Role::Anyone) return;
  request.user = accounts_.user_of_session(cookie_named(request, site_.cookie_name(request)));
  // Another site's form can POST, but not as JSON. For any other change, a browser asks leave first, and gets none.
  if (request.user.role != Role::Anyone && request.method == "POST" && !is_json(request))
    throw HttpError(415, "a change must be sent with `Content-Type: application/json`");
}

Response Dispatcher::lack_of_route(const Request& request) const {
  const std::string methods = join(router_.methods_for(request), ", ");
  if (methods.empty()) return refusal(request, {404, "there is nothing at this address"});
  Response response = refusal(request, {405, "this address takes only " + methods});
  response.headers.emplace_back("Allow", methods);
  return response;
}

}  // namespace sluice::server
