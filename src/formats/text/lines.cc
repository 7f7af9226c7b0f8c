#include "formats/text/lines.h"

#include "value/vector.h"

namespace sluice {

size_t after_line_end(std::string_view text, size_t from) {
  for (size_t at = from; at < text.size(); ++at) {
    if (is_line_end(text[at])) return at + (text.substr(at, 2) == "\r\n" ? 2 : 1);
  }
  return std::string_view::npos;
}

uint64_t count_line_ends(std::string_view text) {
  uint64_t count = count_bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size(), '\n');
  for (size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (text.substr(at, 2) != "\r\n") ++count;
  }
  return count;
}

}  // namespace sluice
