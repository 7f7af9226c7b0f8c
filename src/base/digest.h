#pragma once

#include <string>
#include <string_view>

namespace sluice {

/// 32 hexadecimal digits, which are the same for the same text in every release, so that they may be stored.
std::string stable_digest(std::string_view text);

/// HMAC-SHA256, as 64 hexadecimal digits.
std::string keyed_digest(std::string_view key, std::string_view text);

/// A new secret for keyed_digest(), as 64 hexadecimal digits.
std::string random_key();

}  // namespace sluice
