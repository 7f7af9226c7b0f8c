#include "report/escape.h"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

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

/// Those that reorder or hide text, or break its line.
bool is_invisible(int32_t code) {
  constexpr std::pair<int32_t, int32_t> kRanges[] = {
      {0x061C, 0x061C},  // Arabic letter mark
      {0x200B, 0x200B},  // zero width space
      {0x200E, 0x200F},  // left-to-right and right-to-left marks
      {0x2028, 0x202E},  // line and paragraph separators, embeddings and overrides
      {0x2060, 0x206F},  // word joiner, invisible operators, isolates
      {0xFEFF, 0xFEFF},  // byte order mark
      {0xFFF9, 0xFFFB},  // interlinear annotation
      {0xFFFE, 0xFFFF},  // noncharacters
  };
  for (const auto& [first, last] : kRanges) {
    if (code < first) return false;
    if (code <= last) return true;
  }
  return false;
}

bool is_upper_control(int32_t code) { return code >= 0x7F && code < 0xA0; }

bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

std::string printable_form(int32_t code, std::string_view bytes) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  if (code < 0x20 || is_upper_control(code)) return format("\\x{:02x}", code);
  if (is_invisible(code)) return format("\\u{:04x}", code);
  return std::string(bytes);
}

}  // namespace

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, is_printable_ascii)) return std::string(text);
  std::string out;
  each_code_point(escape_bad_bytes(text), [&](int32_t code, std::string_view bytes) {
    out += printable_form(code, bytes);
    return true;
  });
  return out;
}

std::string printable_lines(std::string_view text) {
  std::string out;
  while (true) {
    const size_t end = text.find_first_of("\n\t");
    out += printable(text.substr(0, end));
    if (end == std::string_view::npos) return out;
    out += text[end];
    text.remove_prefix(end + 1);
  }
}

std::string printable_json(std::string_view json) {
  std::string out;
  each_code_point(json, [&](int32_t code, std::string_view bytes) {
    if (is_upper_control(code) || is_invisible(code)) {
      out += format("\\u{:04x}", code);
    } else {
      // Outside a string, where alone it can stand as it is, a carriage return is only space.
      out += code == '\r' ? " " : bytes;
    }
    return true;
  });
  return out;
}

std::string with_entities(std::string text) {
  replace_all(text, "&", "&amp;");
  replace_all(text, "<", "&lt;");
  replace_all(text, ">", "&gt;");
  return text;
}

std::string markup(std::string_view text) {
  std::string out = with_entities(printable(text));
  replace_all(out, "\"", "&quot;");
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
