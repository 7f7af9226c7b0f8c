#include "server/access/credentials.h"

#include "base/text.h"

namespace sluice::server {

std::string bearer_token(const Request& request) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string given = request.header("authorization");
  if (!is_utf8(given) || !lower(given).starts_with(kScheme)) return "";
  return std::string(trim(std::string_view(given).substr(kScheme.size())));
}

std::string cookie_named(const Request& request, const std::string& name) {
  for (const std::string& part : split(request.header("cookie"), ';')) {
    const std::string_view cookie = trim(part);
    if (cookie.starts_with(name + "=")) return std::string(cookie.substr(name.size() + 1));
  }
  return "";
}

}  // namespace sluice::server
