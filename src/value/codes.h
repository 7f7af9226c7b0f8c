// Texts that read as numbers, but are more likely codes.
#pragma once

#include <string_view>

namespace sluice {

/// False if it is empty.
bool is_all_digits(std::string_view text);

/// As `007` has, with or without a sign.
bool has_leading_zero(std::string_view number);

/// Whether a text that reads as a number would lose by it: `007`, a telephone's `+4930123456`, or `12E3`.
bool is_code(std::string_view number);

}  // namespace sluice
