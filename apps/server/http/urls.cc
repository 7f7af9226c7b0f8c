// The only file that includes Boost.URL.
#include "server/http/urls.h"

#include <algorithm>
#include <boost/url/authority_view.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

namespace urls = boost::urls;

/// The library's parsers of whole URLs refuse what a browser leaves unescaped, such as `|` and `[`.
std::string decoded(std::string_view text, bool plus_is_space) {
  const auto escaped = urls::make_pct_string_view(text);
  if (!escaped) throw HttpError(400, "the address or the form has a % that starts no escape");
  std::string plain = escaped->decode(urls::encoding_opts(plus_is_space));
  if (!is_utf8(plain) || plain.find('\0') != std::string::npos)
    throw HttpError(400, "the address or the form holds a NUL, or bytes that are not UTF-8");
  return plain;
}

Host host_in(const urls::authority_view& authority) {
  Host host{.name = lower(std::string_view(authority.encoded_host())), .port = authority.port()};
  const bool is_v4 = authority.host_type() == urls::host_type::ipv4;
  const bool is_v6 = authority.host_type() == urls::host_type::ipv6;
  host.is_address = is_v4 || is_v6;
  host.is_loopback = host.name == "localhost" || (is_v4 && authority.host_ipv4_address().is_loopback()) ||
                     (is_v6 && authority.host_ipv6_address().is_loopback());
  return host;
}

}  // namespace

std::string url_encoded(std::string_view text) { return urls::encode(text, urls::unreserved_chars); }

void read_target(Request& request) {
  if (!request.target.starts_with('/')) throw HttpError(400, "the address must start with /");
  const std::string_view target = std::string_view(request.target).substr(1);
  const size_t mark = target.find('?');
  if (mark != std::string::npos) request.query = read_fields(target.substr(mark + 1));
  const std::string_view path = target.substr(0, mark);
  if (path.empty()) return;
  for (const std::string& segment : split(path, '/')) request.segments.push_back(decoded(segment, false));
}

Fields read_fields(std::string_view encoded) {
  Fields fields;
  for (const std::string& field : split(encoded, '&')) {
    if (field.empty()) continue;
    const size_t equals = field.find('=');
    const std::string value = equals != std::string::npos ? field.substr(equals + 1) : "";
    fields.emplace_back(decoded(field.substr(0, equals), true), decoded(value, true));
  }
  return fields;
}

std::optional<std::string> field_of(const Fields& fields, std::string_view key) {
  const auto found = std::ranges::find(fields, key, &Fields::value_type::first);
  return found != fields.end() ? std::optional(found->second) : std::nullopt;
}

std::string target_without(const Request& request, std::string_view key) {
  std::vector<std::string> segments;
  for (const std::string& segment : request.segments) segments.push_back(url_encoded(segment));
  std::vector<std::string> fields;
  for (const auto& [name, value] : request.query) {
    if (name != key) fields.push_back(url_encoded(name) + "=" + url_encoded(value));
  }
  return format("/{}{}{}", join(segments, "/"), fields.empty() ? "" : "?", join(fields, "&"));
}

bool is_local_target(std::string_view target) {
  return urls::parse_origin_form(target).has_value() && !target.starts_with("//");
}

std::optional<Host> Host::read(std::string_view text) {
  const auto authority = urls::parse_authority(text);
  if (!authority || authority->has_userinfo() || authority->encoded_host().empty()) return std::nullopt;
  return host_in(*authority);
}

std::optional<Origin> Origin::read(std::string_view text) {
  const auto url = urls::parse_absolute_uri(text);
  if (!url || url->has_query() || !url->encoded_segments().empty()) return std::nullopt;
  const std::string scheme = lower(url->scheme());
  std::optional<Host> host = Host::read(std::string_view(url->encoded_authority()));
  if (!host || (scheme != "http" && scheme != "https")) return std::nullopt;
  if (host->port == (scheme == "https" ? "443" : "80")) host->port.clear();
  return Origin{scheme, *host};
}

std::string Origin::text() const {
  return format("{}://{}{}{}", scheme, host.name, host.port.empty() ? "" : ":", host.port);
}

}  // namespace sluice::server
