#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "formats/csv/scanner.h"
#include "value/number.h"

namespace sluice {

/// With no quoting, backslash escapes are all that can keep a text in one field.
inline void append_escaped_field(std::string& out, std::string_view text, char delimiter) {
  constexpr std::string_view kEscaped = "\\\t\n\r";
  constexpr std::string_view kLetters = "\\tnr";
  for (const char c : text) {
    if (const size_t known = kEscaped.find(c); known != std::string_view::npos) {
      out.append(1, '\\').append(1, kLetters[known]);
    } else if (c == delimiter) {
      out += format("\\x{:02X}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
}

/// Appends a field, in quotes if a reader could otherwise take it for something else.
inline void append_csv_field(std::string& out, std::string_view text, char delimiter, char quote = '"') {
  if (quote == CsvDialect::kNoQuote) return append_escaped_field(out, text, delimiter);
  const auto is_special = [delimiter, quote](char c) {
    // Most bytes come after the quote, and so after the line ends too.
    return c == delimiter || (c <= quote && (c == quote || c == '\n' || c == '\r'));
  };
  if (!text.empty() && text[0] != ' ' && std::ranges::none_of(text, is_special)) {
    out += text;
    return;
  }
  out += quote;
  for (const char c : text) out.append(c == quote ? 2 : 1, c);
  out += quote;
}

/// Whether a spreadsheet might run the text.
inline bool starts_like_formula(std::string_view text) {
  const bool may_start_with_space = text.empty() || text[0] <= ' ';
  const size_t lead = may_start_with_space ? text.find_first_not_of(" \t\r\n") : 0;
  if (lead == std::string_view::npos) return false;
  const char first = text[lead];
  return first == '=' || first == '+' || first == '-' || first == '@' || text[0] == '\t' || text[0] == '\r';
}

/// Appends a field of a file that people open in a spreadsheet: text that would run as a formula gets an apostrophe.
inline void append_report_field(std::string& out, std::string_view text, char delimiter, char quote = '"') {
  if (starts_like_formula(text) && !parse_number(text).present())
    return append_csv_field(out, "'" + std::string(text), delimiter, quote);
  append_csv_field(out, text, delimiter, quote);
}

}  // namespace sluice
