// A line ends with LF, CRLF or CR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sluice {

inline constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// The offset just past the first line end at or after `from`, or npos.
size_t after_line_end(std::string_view text, size_t from = 0);
inline std::string_view without_line_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}
uint64_t count_line_ends(std::string_view text);

}  // namespace sluice
