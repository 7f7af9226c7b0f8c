#include "formats/json/records.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr size_t kNone = std::string_view::npos;

/// Whether an odd number of backslashes stand before this place in a string.
bool is_escaped(std::string_view text, size_t at) {
  size_t backslashes = 0;
  while (text[at - 1 - backslashes] == '\\') ++backslashes;
  return backslashes % 2 == 1;
}

/// The offset of the quote that closes the string that opens at `at`, or the end of the text.
inline size_t string_end(std::string_view text, size_t at) {
  at = text.find('"', at + 1);
  while (at != kNone && is_escaped(text, at)) at = text.find('"', at + 1);
  return std::min(at, text.size());
}

/// The offset of the comma or bracket after the item that starts at `at`.
size_t item_end(std::string_view text, size_t at) {
  for (int64_t depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      at = string_end(text, at);
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == ',' || c == ']' || c == '}') && depth == 0) {
      return at;
    } else if (c == '}' || c == ']') {
      --depth;
    }
  }
  return kNone;
}

/// For the item from `start` to `end`, after which the next thing is at `next`. Those two are kNone if there is none.
void require_sound_end(std::string_view text, size_t start, size_t end, size_t next) {
  const bool has_comma = end != kNone && text[end] == ',';
  if (end == kNone || (has_comma && next == kNone)) throw BlockParser::Broken{start, "the JSON array is cut off"};
  if (has_comma) {
    if (text[next] == ']') throw BlockParser::Broken{end, "a comma stands before the end of the JSON array"};
  } else if (text[end] == '}' || next != kNone) {
    throw BlockParser::Broken{end, "the JSON array ends here, but the file goes on"};
  }
}

}  // namespace

std::optional<BlockParser::Extent> split_json_lines(std::string_view text, size_t stop, bool at_end,
                                                    std::vector<std::string_view>& records) {
  records.clear();
  BlockParser::Extent extent;
  const bool has_returns = text.find('\r') != kNone;
  while (extent.bytes < stop && !(at_end && extent.bytes == text.size())) {
    const size_t end =
        has_returns ? after_line_end(text, extent.bytes) : std::min(text.find('\n', extent.bytes), text.size()) + 1;
    // A CR in the last byte may be half of a CRLF.
    const bool may_go_on = end > text.size() || (end == text.size() && !at_end);
    if (may_go_on) return std::nullopt;
    const std::string_view line = text.substr(extent.bytes, end - extent.bytes);
    const bool is_blank = line[0] != '{' && line.find_first_not_of(kJsonSpace) == kNone;
    if (!is_blank) records.push_back(line);
    extent.bytes = end;
    ++extent.lines;
  }
  extent.rows = records.size();
  return extent;
}

std::optional<BlockParser::Extent> split_json_array(std::string_view text, size_t stop, bool at_end,
                                                    std::vector<std::string_view>& records) {
  records.clear();
  size_t at = 0;
  for (bool closed = false; at < stop && !closed;) {
    const size_t end = item_end(text, at);
    const size_t next = end == kNone ? kNone : text.find_first_not_of(kJsonSpace, end + 1);
    if (next == kNone && !at_end) return std::nullopt;
    require_sound_end(text, at, end, next);
    closed = text[end] == ']';
    const bool is_empty_array = closed && end == at;
    if (!is_empty_array) records.push_back(text.substr(at, end - at));
    at = std::min(next, text.size());
  }
  return BlockParser::Extent{at, records.size(), count_line_ends(text.substr(0, at))};
}

}  // namespace sluice
