// A field such as `tags[]` or `items[].sku` means each element of a list.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct ListField {
  /// Into the member of this name, or with none, into each element.
  using Step = std::optional<std::string>;

  /// The field that holds the outermost list.
  std::string list;
  /// The first goes into its elements.
  std::vector<Step> steps;
};

/// Nothing if the field is not of that form.
std::optional<ListField> parse_list_field(std::string_view field);

/// `items` for `items[].sku`. Any other field is returned as it is.
std::string outermost_list_of(std::string_view field);

}  // namespace sluice
