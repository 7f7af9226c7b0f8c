// Which fields of two tables a check pairs in such a way that one gives away the values of the other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "context/variables.h"
#include "suite/check_spec.h"

namespace sluice {

/// A name is unset if it is made from a variable that has no value. It may then be any.
struct MaskLink {
  struct Fields {
    std::optional<std::string> ours;
    std::optional<std::string> theirs;
  };

  std::optional<std::string> other_table;
  /// Unset if each field meets the one of the same name.
  std::optional<Fields> fields;
  /// Whether the other table takes our masks too.
  bool is_mutual = true;
};

/// It goes by what is written, so it holds for a check that is disabled, or that cannot be built.
std::vector<MaskLink> mask_links_of(const CheckSpec& check, const Variables& variables);

/// Those of each entry of a table's `checks`, but for one that names no rule.
std::vector<MaskLink> mask_links_of_table(const Node& keys, const Variables& variables);

}  // namespace sluice
