// Whether a name or a value looks personal.
#pragma once

#include <string>
#include <string_view>

namespace sluice {

/// A pattern that is found in any text that holds an email address.
inline constexpr char kEmailPattern[] = R"([^\s@]@[^\s@.]+\.[^\s@])";

bool holds_email(std::string_view text);

/// An email address, an IP address, an IBAN, or as many digits as a phone, card or identity number has.
bool is_personal_value(std::string_view text);

/// Whether a column's name says that it holds something personal or secret.
bool is_personal_name(const std::string& table, const std::string& column);

}  // namespace sluice
