#include "store/location.h"

#include <algorithm>

#include "base/passwords.h"
#include "base/text.h"
#include "store/file.h"
#include "store/url.h"

namespace sluice {
namespace {

/// A wildcard or a partition says nothing of what the table is.
bool can_name_table(const std::string& name) {
  return !name.empty() && name != "." && name.find_first_of("*?=") == std::string_view::npos;
}

}  // namespace

bool is_url(std::string_view location) {
  const size_t end = location.find("://");
  return end != std::string_view::npos && end > 0 && location.find_first_of("/=") > end;
}

bool is_postgres_url(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

std::string shown_location(std::string_view location, const std::vector<std::string>& masked) {
  // A password is taken to run to the last `@`, which may lie in a masked value. So masks come first, but spare the
  // first `@`, without which the password would not be found.
  const bool has_password = hide_passwords(location) != location;
  const size_t spared = has_password ? location.find('@') + 1 : 0;
  std::vector<std::string> names = split(location.substr(spared), '/');
  for (std::string& name : names) {
    const size_t equals = name.find('=');
    const auto is_its_key = [&](const std::string& field) {
      return fold(field) == fold(percent_decode(name.substr(0, equals)));
    };
    if (equals != std::string_view::npos && std::ranges::any_of(masked, is_its_key))
      name = name.substr(0, equals) + "=<masked>";
  }
  return escape_bad_bytes(hide_passwords(std::string(location.substr(0, spared)) + join(names, "/")));
}

std::string stem_of(std::string_view location) {
  if (location == "-") return "stdin";
  std::string path = hide_passwords(location);
  if (is_url(path)) path.resize(path.size() - query_of(path).size());
  std::vector<std::string> names = split(path, '/');
  while (!names.empty() && !can_name_table(names.back())) names.pop_back();
  if (names.empty()) return "data";
  const std::string_view name = without_compression(names.back());
  const size_t dot = name.rfind('.');
  const bool has_extension = dot != std::string_view::npos && dot > 0;
  return escape_bad_bytes(has_extension ? name.substr(0, dot) : name);
}

}  // namespace sluice
