#include "base/passwords.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// What a URL starts with, even if its slashes or its colon are mistyped.
constexpr char kScheme[] = R"((?:(?i:postgres(?:ql)?)(?::[/\\]*|//+)(?:[\w+.:-]+://)?|[\w+.:-]{2,}://?))";
constexpr char kSecretKey[] =
    R"((?i)(?:^|[^\w./-])[\w.-]*(?:password|passwd|pwd|secret|token|signature|passphrase|private_?key)[\w-]*\s*=\s*)";
constexpr char kEnclosed[] = R"((?s)'(?:[^'\\]|\\.|'')*'|"(?:[^"]|"")*"|\{(?:[^}]|\}\})*\})";
/// The keys of libpq, and the commonest of other drivers and of S3. Any other may be part of a password.
constexpr char kKnownKey[] =
    R"((?i)[&;\s]\s*(?:host|hostaddr|port|dbname|user|password|passfile|options|service|replication|gssencmode|gsslib)"
    R"(|gssdelegation|krbsrvname|require_auth|requirepeer|channel_binding|connect_timeout|client_encoding)"
    R"(|(?:fallback_)?application_name|keepalives(?:_idle|_interval|_count)?|tcp_user_timeout|target_session_attrs)"
    R"(|load_balance_hosts|ssl(?:mode|negotiation|compression|cert|key|password|certmode|rootcert|crl|crldir|sni)?)"
    R"(|ssl_m(?:in|ax)_protocol_version|server|driver|uid|username|database|catalog|schema|account|warehouse|role)"
    R"(|region|scheme|endpoint_override)\s*=)";

constexpr size_t kNone = std::string_view::npos;

/// Where `pattern` first matches, or the size of `text`.
size_t position_of(const RE2& pattern, std::string_view text) {
  std::string_view found;
  return pattern.Match(text, 0, text.size(), RE2::UNANCHORED, &found, 1) ? found.data() - text.data() : text.size();
}

std::vector<std::string_view> passwords_after_keys(std::string_view rest) {
  static const RE2 secret_key(kSecretKey, RE2::Latin1);
  static const RE2 enclosed(kEnclosed, RE2::Latin1);
  static const RE2 known_key(kKnownKey, RE2::Latin1);
  std::vector<std::string_view> passwords;
  while (RE2::FindAndConsume(&rest, secret_key)) {
    const char* start = rest.data();
    RE2::Consume(&rest, enclosed);
    rest.remove_prefix(position_of(known_key, rest));
    passwords.emplace_back(start, rest.data());
  }
  return passwords;
}

/// From the colon after a user's name to the end. Empty if there is no such colon.
std::string_view after_user(std::string_view location) {
  static const RE2 scheme(kScheme, RE2::Latin1);
  static const RE2 user_in_url("[^:/]*:", RE2::Latin1);
  static const RE2 bare_user("[^:/=]*:", RE2::Latin1);
  std::string_view rest = location;
  const bool has_scheme = RE2::Consume(&rest, scheme);
  if (has_scheme && RE2::Consume(&rest, user_in_url)) return rest;
  // What looked like a mistyped scheme may be the user, as in `postgres:password@host`.
  const bool is_url = has_scheme && location.substr(0, location.size() - rest.size()).find("://") != kNone;
  if (is_url) return {};
  rest = location;
  const bool has_user = RE2::Consume(&rest, bare_user);
  return has_user ? rest : std::string_view();
}

/// Whether the whole of a text is one location, whose passwords may then hold spaces.
bool is_location(std::string_view text) {
  constexpr char kPairs[] = R"([^\s;]*(?:[\s;]+\w+=[^\s;]*)*[\s;]+(?i:password|pwd)=)";
  static const RE2 start(format("{}|{}", kScheme, kPairs), RE2::Latin1);
  return RE2::Consume(&text, start);
}

}  // namespace

std::vector<std::string_view> passwords_in(std::string_view location) {
  static const RE2 port(R"(^\d+[/?])");
  std::vector<std::string_view> passwords = passwords_after_keys(location);
  std::string_view rest = after_user(location);
  // In `host:5432/db?password=a@b`, the port starts no password.
  const bool has_port_and_key =
      !passwords.empty() && RE2::PartialMatch(rest, port) && passwords[0].data() > rest.data();
  if (has_port_and_key) rest = std::string_view(rest.data(), passwords[0].data());
  if (const size_t end = rest.rfind('@'); end != kNone) passwords.push_back(rest.substr(0, end));
  return passwords;
}

std::string without_passwords(std::string_view location) {
  std::vector<bool> hidden(location.size());
  for (const std::string_view password : passwords_in(location))
    std::fill_n(hidden.begin() + (password.data() - location.data()), password.size(), true);
  std::string shown;
  for (size_t at = 0; at < location.size(); ++at) {
    if (!hidden[at]) shown += location[at];
    if (hidden[at] && (at == 0 || !hidden[at - 1])) shown += "***";
  }
  return shown;
}

std::string hide_passwords(std::string_view text) {
  // Most texts are plain paths, and compiling the patterns would slow every start.
  const bool may_hold_user = text.find(':') != kNone && text.find('@') != kNone;
  const bool may_hold_key = text.find('=') != kNone && text.find_first_of("?&; ") != kNone;
  if (!may_hold_user && !may_hold_key) return std::string(text);
  if (is_location(text)) return without_passwords(text);
  static const RE2 url(format(R"(({}\S*))", kScheme), RE2::Latin1);
  std::string shown;
  const char* copied = text.data();
  std::string_view found;
  while (RE2::FindAndConsume(&text, url, &found)) {
    shown.append(copied, found.data()).append(without_passwords(found));
    copied = text.data();
  }
  return shown.append(text);
}

}  // namespace sluice
