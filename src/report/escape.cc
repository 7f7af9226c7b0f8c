#include "report/escape.h"

#include <utf8proc.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// Calls `visit(code_point, bytes)` until it returns false. The text is UTF-8.
template <typename Visit>
void each_code_point(std::string_view text, Visit visit) {
  while (!text.empty()) {
    int32_t code = 0;
    const size_t size = std::max<int64_t>(
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), static_cast<int64_t>(text.size()), &code), 1);
    if (!visit(code, text.substr(0, size))) return;
    text.remove_prefix(size);
  }
}

bool is_invisible(int32_t code) {
  return code == 0x200B || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  each_code_point(escape_bad_bytes(text), [&](int32_t code, std::string_view bytes) {
    if (code == '\n' || code == '\r' || code == '\t') {
      out += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      out += format("\\x{:02x}", code);
    } else {
      out += is_invisible(code) ? format("\\u{:04x}", code) : std::string(bytes);
    }
    return true;
  });
  return out;
}

std::string markup(std::string_view text) {
  std::string out;
  for (const char c : printable(text))
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : std::string(1, c);
  return out;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  each_code_point(text, [&](int32_t code, std::string_view) {
    width += utf8proc_charwidth(code);
    return true;
  });
  return width;
}

std::string_view fitting_prefix(std::string_view text, size_t width) {
  size_t used = 0;
  size_t size = 0;
  each_code_point(text, [&](int32_t code, std::string_view bytes) {
    used += utf8proc_charwidth(code);
    if (used > width) return false;
    size += bytes.size();
    return true;
  });
  return text.substr(0, size);
}

}  // namespace sluice
