// What the listings of a history share. Each is text or JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_writer.h"
#include "sluice/report.h"

namespace sluice {

/// False for Text. Throws Error for any other format.
bool lists_as_json(Format format);

/// Opens `{"items": [`.
void begin_items(JsonWriter& json);
/// Closes it with the `total`, and gives the document.
std::string end_items(JsonWriter& json, uint64_t total);
/// All that was written, safe to print.
std::string document_of(JsonWriter& json);

void write_text(JsonWriter& json, std::string_view key, std::string_view text);
/// Null for an empty text.
void write_text_or_null(JsonWriter& json, std::string_view key, std::string_view text);

template <typename Number>
void write_number_or_null(JsonWriter& json, std::string_view key, const std::optional<Number>& number) {
  json.key(key);
  if (number) {
    json.number(*number);
  } else {
    json.null();
  }
}

/// `suite orders, env dev`, or as much of it as there is.
std::string whose_past(const std::string& suite, const std::string& env);

}  // namespace sluice
