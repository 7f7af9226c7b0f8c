// Cuts JSON text into records, without parsing them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/text/block_parser.h"

namespace sluice {

// Both are BlockParser::split(), and put the text of each record in `records`.

/// One record a line. Blank lines are not records.
std::optional<BlockParser::Extent> split_json_lines(std::string_view text, size_t stop, bool at_end,
                                                    std::vector<std::string_view>& records);

/// The items of an array. `text` starts at an item, and the extent ends at the next one or at the end of the file.
std::optional<BlockParser::Extent> split_json_array(std::string_view text, size_t stop, bool at_end,
                                                    std::vector<std::string_view>& records);

inline constexpr std::string_view kJsonSpace = " \t\r\n";

}  // namespace sluice
