#pragma once

#include <map>
#include <string>
#include <vector>

#include "plan/masks.h"

namespace sluice::history {

/// The masks that bear on one table.
struct MaskedFields {
  std::vector<std::string> own;
  /// Those of the suite's other tables, which its checks may compare it with.
  std::vector<std::string> of_others;

  /// From masks_by_table(). A table that the suite no longer has may be any of those that it does.
  static MaskedFields of_table(const std::string& table, const std::map<std::string, std::vector<std::string>>& masks);

  [[nodiscard]] bool empty() const { return own.empty() && of_others.empty(); }
  /// These, and those of `more` that they do not have.
  [[nodiscard]] MaskedFields with(const MaskedFields& more) const;
  /// Those that `applied` does not have.
  [[nodiscard]] MaskedFields beyond(const MaskedFields& applied) const;
  /// Whether one of them hides any of these columns, of whichever table.
  [[nodiscard]] bool touch_any(const std::vector<std::string>& columns) const;

  bool operator==(const MaskedFields&) const = default;
};

bool touches_any(const Masks& masks, const std::vector<std::string>& columns);

}  // namespace sluice::history
