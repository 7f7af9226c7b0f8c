#include "connect/passwords.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "store/location.h"

namespace sluice {

std::string_view advice_on_passwords(const std::string& location) {
  static const RE2 breaks_url(R"([/?#@&\[\]\s]|%(?:[[:xdigit:]]?(?:[^[:xdigit:]]|$)))", RE2::Latin1);
  static const RE2 breaks_pairs(R"(^[^'"{].*[\s;])", RE2::Latin1);
  const bool in_url = is_url(location);
  const auto is_unescaped = [&](std::string_view password) {
    return RE2::PartialMatch(password, in_url ? breaks_url : breaks_pairs);
  };
  if (std::ranges::none_of(passwords_in(location), is_unescaped)) return "";
  return in_url ? "the password seems to hold a character that must be percent-encoded, as %2F for / or %26 for &"
                : "the password seems to hold a space or a semicolon, so it must be quoted";
}

std::vector<std::string> password_pieces(const std::string& location) {
  static const RE2 piece(R"(([^/@:?#&;,='"{}\[\]\\\s]{2,}))", RE2::Latin1);
  std::vector<std::string> pieces;
  for (const std::string_view password : passwords_in(location)) {
    for (const std::string& spelling : {std::string(password), decode_percent_escapes(password)}) {
      if (!spelling.empty()) pieces.push_back(spelling);
      std::string_view rest = spelling;
      for (std::string found; RE2::FindAndConsume(&rest, piece, &found);) pieces.push_back(found);
    }
  }
  std::ranges::sort(pieces, std::greater(), &std::string::size);
  return pieces;
}

}  // namespace sluice
