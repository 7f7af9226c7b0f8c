#include "server/access/site.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

std::string name_in_urls(const std::string& host, const Binding& binding) {
  if (binding.is_everywhere) return "localhost";
  return host.find(':') != std::string::npos ? format("[{}]", host) : lower(host);
}

}  // namespace

Site::Site(const NetworkOptions& options, Binding binding)
    : binding_(binding),
      has_tls_(!options.tls_cert.empty()),
      is_behind_proxy_(options.behind_proxy),
      host_name_(name_in_urls(options.host, binding)) {
  for (const std::string& url : options.urls) {
    const std::optional<Origin> origin = Origin::read(url);
    if (!origin) {
      fail("--url takes a scheme and a host with no path, such as https://data.example.com, not {}",
           quote(hide_passwords(url)));
    }
    if (origin->scheme == "http" && !origin->host.is_loopback)
      fail("--url {} is beyond loopback, so it must start with https://", url);
    urls_.push_back(*origin);
  }
}

std::string Site::address() const {
  return format("{}://{}:{}", has_tls_ ? "https" : "http", host_name_, binding_.port);
}

std::string Site::public_address() const { return urls_.empty() ? address() : urls_[0].text(); }

void Site::require_own_host(const Request& request) const {
  const std::optional<Host> host = Host::read(request.header("host"));
  if (!host) throw HttpError(400, "the request needs one valid Host header");
  if (!is_own(*host))
    throw HttpError(403, format("the service does not answer to the host {}; name it with --url", quote(host->name)));
}

void Site::require_own_origin(const Request& request) const {
  const std::string relation = request.header("sec-fetch-site");
  const bool is_own_fetch = relation.empty() || relation == "same-origin" || relation == "none";
  const std::optional<Origin> origin = Origin::read(request.header("origin"));
  const bool is_own_origin = origin ? is_own(*origin, request) : !request.headers.contains("origin");
  if (!is_own_fetch || !is_own_origin)
    throw HttpError(403, "another site sent this request; if that is the service's own address, name it with --url");
}

std::string Site::cookie_name(const Request& request) const {
  const std::string port = Host::read(request.header("host")).value_or(Host()).port;
  return port.empty() ? "sluice_session" : "sluice_session_" + port;
}

std::string Site::cookie(const Request& request, const std::string& value, int64_t seconds) const {
  return format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", cookie_name(request), value, seconds,
                has_tls_ || is_behind_proxy_ ? "; Secure" : "");
}

/// Any port will do, since a tunnel has its own. So will any address, if the service is shared: it is no name that
/// a stranger could point here.
bool Site::is_own(const Host& host) const {
  if (host.is_loopback || host.name == host_name_ || (host.is_address && is_shared())) return true;
  return std::ranges::any_of(urls_, [&](const Origin& url) { return url.host.name == host.name; });
}

bool Site::is_own(const Origin& origin, const Request& request) const {
  const auto is_it = [&](const std::optional<Origin>& own) { return own && own->text() == origin.text(); };
  const std::string scheme = has_tls_ || is_behind_proxy_ ? "https" : "http";
  // Someone on the machine itself may pass the proxy by.
  const bool is_direct = !has_tls_ && origin.host.is_loopback && origin.scheme == "http";
  return is_it(Origin::read(format("{}://{}", is_direct ? "http" : scheme, request.header("host")))) ||
         std::ranges::any_of(urls_, is_it);
}

}  // namespace sluice::server
