#include "table/list_field.h"

#include <algorithm>
#include <utility>

namespace sluice {

std::optional<ListField> parse_list_field(std::string_view field) {
  constexpr std::string_view kEach = "[]";
  const size_t first = field.find(kEach);
  if (first == 0 || first == std::string_view::npos) return std::nullopt;
  ListField parsed{std::string(field.substr(0, first))};
  for (std::string_view rest = field.substr(first); !rest.empty();) {
    if (rest.starts_with(kEach)) {
      parsed.steps.emplace_back();
      rest.remove_prefix(kEach.size());
      continue;
    }
    const size_t end = std::min({rest.find('.', 1), rest.find(kEach), rest.size()});
    if (rest[0] != '.' || end == 1) return std::nullopt;
    parsed.steps.emplace_back(rest.substr(1, end - 1));
    rest.remove_prefix(end);
  }
  return parsed;
}

std::string outermost_list_of(std::string_view field) {
  std::optional<ListField> parsed = parse_list_field(field);
  return parsed ? std::move(parsed->list) : std::string(field);
}

}  // namespace sluice
