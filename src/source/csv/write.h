#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "value/number.h"

namespace sluice {

/// Appends a field, in quotes if a reader could otherwise take it for something else.
inline void append_csv_field(std::string& out, std::string_view text, char delimiter) {
  const auto is_special = [delimiter](char c) {
    return c == delimiter || (c <= '"' && (c == '"' || c == '\n' || c == '\r'));
  };
  if (!text.empty() && text[0] != ' ' && std::ranges::none_of(text, is_special)) {
    out += text;
    return;
  }
  out += '"';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

/// The same for a file that people open in a spreadsheet: text that would run as a formula gets an apostrophe first.
inline void append_report_field(std::string& out, std::string_view text, char delimiter) {
  const size_t lead = !text.empty() && text[0] > ' ' ? 0 : text.find_first_not_of(" \t\r\n");
  const bool risky = lead != std::string_view::npos && (text[lead] == '=' || text[lead] == '+' || text[lead] == '-' ||
                                                        text[lead] == '@' || text[0] == '\t' || text[0] == '\r');
  if (risky && !parse_number(text).present()) return append_csv_field(out, "'" + std::string(text), delimiter);
  append_csv_field(out, text, delimiter);
}

}  // namespace sluice
