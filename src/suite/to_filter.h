// `to_filter` chooses the rows of the other table, for any rule that has a parameter of that name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "suite/check.h"

namespace sluice {

inline constexpr std::string_view kToFilter = "to_filter";

/// Whether an argument of this name is a condition that chooses rows.
inline bool is_filter_key(std::string_view key) { return key == "filter" || key == kToFilter; }

struct ToFilter {
  std::string table;
  /// Unbound.
  ExprPtr condition;
};

/// Nothing if the check has none.
std::optional<ToFilter> to_filter_of(const Check& check);

/// Makes the check's messages end by quoting `text` as its `to_filter`.
void set_to_filter_text(Check& check, std::string_view text);
/// As its messages quote it. Empty if it has none.
std::string to_filter_text(const Check& check);

}  // namespace sluice
