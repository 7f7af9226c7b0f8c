// Writes texts and nodes as YAML that is read back with the same spelling.
#include <utf8proc.h>

#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// Whether a character acts on a terminal, or hides or reorders text, rather than showing itself.
bool is_unseen(int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || code == 0xFFFE || code == 0xFFFF;
}

/// With each such character as one of YAML's escapes. The text is UTF-8.
std::string with_unseen_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    int32_t code = 0;
    const auto size =
        static_cast<size_t>(utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code));
    if (!is_unseen(code)) {
      escaped += text.substr(0, size);
    } else if (code <= 0xFFFF) {
      escaped += format("\\u{:04x}", code);
    } else {
      escaped += format("\\U{:08x}", code);
    }
    text.remove_prefix(size);
  }
  return escaped;
}

}  // namespace

std::string yaml_scalar(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-./ ").find(c) != std::string_view::npos;
  };
  const bool plain = !text.empty() && std::ranges::all_of(text, is_plain) && trim(text) == text &&
                     lower(text) != "null" && (text[0] != '-' || parse_number(text).present());
  if (plain) return std::string(text);
  const std::string valid = escape_bad_bytes(text);
  const bool suits_single_quotes = valid.find_first_of("\\\"") != std::string::npos &&
                                   valid.find('\'') == std::string::npos && with_unseen_escaped(valid) == valid;
  return suits_single_quotes ? format("'{}'", valid) : with_unseen_escaped(quote(valid));
}

}  // namespace sluice
