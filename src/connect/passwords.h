// What a driver might make of the passwords in a database's location.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/passwords.h"

namespace sluice {

/// How to write a password that a driver may cut in two. Empty if there is none.
std::string_view advice_on_passwords(const std::string& location);

/// Each password, and each part of one that a driver might cut out of it and repeat, longest first.
std::vector<std::string> password_pieces(const std::string& location);

}  // namespace sluice
