#include "formats/json/records.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr size_t kNone = std::string_view::npos;

/// The offset of the comma or bracket after the item that starts at `at`.
size_t item_end(std::string_view text, size_t at) {
  for (int64_t depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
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

}  // namespace

std::optional<BlockParser::Extent> split_json_lines(std::string_view text, size_t stop, bool at_end,
                                                    std::vector<std::string_view>& records) {
  records.clear();
  BlockParser::Extent extent;
  const bool has_returns = text.find('\r') != kNone;
  while (extent.bytes < stop && !(at_end && extent.bytes == text.size())) {
    const size_t end =
        has_returns ? after_line_end(text, extent.bytes) : std::min(text.find('\n', extent.bytes), text.size()) + 1;
    if (end > text.size() || (end == text.size() && !at_end)) return std::nullopt;
    const std::string_view line = text.substr(extent.bytes, end - extent.bytes);
    if (line[0] == '{' || line.find_first_not_of(kJsonSpace) != kNone) records.push_back(line);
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
    if (end == kNone || (text[end] == ',' && next == kNone)) throw BlockParser::Broken{at, "the JSON array is cut off"};
    closed = text[end] == ']';
    if (text[end] == '}' || (closed && next != kNone))
      throw BlockParser::Broken{end, "the JSON array ends here, but the file goes on"};
    if (!closed && text[next] == ']') throw BlockParser::Broken{end, "a comma stands before the end of the JSON array"};
    if (end > at || !closed) records.push_back(text.substr(at, end - at));
    at = std::min(next, text.size());
  }
  return BlockParser::Extent{at, records.size(), count_line_ends(text.substr(0, at))};
}

}  // namespace sluice
