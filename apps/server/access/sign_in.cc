#include "server/access/sign_in.h"

#include "base/text.h"
#include "history/sessions.h"
#include "server/access/credentials.h"
#include "server/pages/layout.h"

namespace sluice::server {
namespace {

/// Encoded once more, it still fits in a target.
constexpr size_t kLongestNext = 2000;

/// Where to go once signed in, which is never another site.
std::string safe_next(const std::string& wanted) {
  return wanted.size() <= kLongestNext && is_local_target(wanted) ? wanted : "/";
}

std::string next_in(const Fields& fields) { return safe_next(field_of(fields, "next").value_or("")); }

Response form(const Request& request, const std::string& next, bool was_refused) {
  WebPage page{.title = "Sign in", .content = "sign_in.html", .view = {{"next", next}, {"was_refused", was_refused}}};
  if (was_refused) return challenged(page_response(request, std::move(page), 401));
  return page_response(request, std::move(page));
}

Response redirect_with_cookie(const std::string& next, const std::string& cookie) {
  Response response = Response::redirect(next);
  response.headers.emplace_back("Set-Cookie", cookie);
  return response;
}

std::optional<Response> trade(const Request& request, const Fields& fields, const std::string& next, const Site& site,
                              const Accounts& accounts) {
  const std::string token(trim(field_of(fields, "token").value_or("")));
  const std::optional<std::string> session = accounts.sign_in(token);
  if (!session) return std::nullopt;
  return redirect_with_cookie(next, site.cookie(request, *session, history::kSessionSeconds));
}

}  // namespace

void add_sign_in(Routes& routes, const Site& site, const Accounts& accounts) {
  const auto show = [](const Request& request) {
    return form(request, next_in(request.query), field_of(request.query, "refused").has_value());
  };
  const auto sign_in = [&](const Request& request) {
    const Fields fields = read_fields(request.body);
    const std::optional<Response> welcome = trade(request, fields, next_in(fields), site, accounts);
    return welcome ? *welcome : form(request, next_in(fields), true);
  };
  const auto sign_out = [&](const Request& request) {
    accounts.sign_out(cookie_named(request, site.cookie_name(request)));
    return redirect_with_cookie("/sign-in", site.cookie(request, "", 0));
  };
  routes.push_back({"GET", "/sign-in", Role::Anyone, show});
  routes.push_back({"POST", "/sign-in", Role::Anyone, sign_in});
  routes.push_back({"POST", "/sign-out", Role::Anyone, sign_out});
}

Response sign_in_by_link(const Request& request, const Site& site, const Accounts& accounts) {
  const std::string next = safe_next(target_without(request, "token"));
  return trade(request, request.query, next, site, accounts)
      .value_or(Response::redirect("/sign-in?refused=1&next=" + url_encoded(next)));
}

Response redirect_to_sign_in(const Request& request) {
  return Response::redirect("/sign-in?next=" + url_encoded(safe_next(target_without(request, "token"))));
}

Response challenged(Response response) {
  response.headers.emplace_back("WWW-Authenticate", "Bearer realm=\"Sluice\"");
  return response;
}

}  // namespace sluice::server
