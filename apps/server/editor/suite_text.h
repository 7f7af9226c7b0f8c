// Adds, replaces or removes one check in a suite's text, and keeps every other byte.
//
// A `table` is a key under `tables`, or is empty for a suite that has none. Each edit is proved: the new text is
// parsed, and must be the old document but for that check. Otherwise it throws Error, as it does for a text that is no
// such suite.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "suite/check_spec.h"

namespace sluice::server {

/// Quotes and the arguments' order are no difference.
bool same_check(const CheckSpec& one, const CheckSpec& other);

/// The table's `checks` in a parsed suite. Null if it has none.
const Node* checks_in(const Node& root, const std::string& table);
/// Likewise, any of its keys.
const Node* table_key_in(const Node& root, const std::string& table, std::string_view name);

/// After the table's last.
std::string with_check_added(std::string_view suite, const std::string& table, const CheckSpec& check);

/// Only the arguments that differ are rewritten, and no comment is lost.
std::string with_check_replaced(std::string_view suite, const std::string& table, size_t position,
                                const CheckSpec& check);

/// The comments on its own lines go with it.
std::string with_check_removed(std::string_view suite, const std::string& table, size_t position);

}  // namespace sluice::server
