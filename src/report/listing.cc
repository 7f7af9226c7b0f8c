#include "report/listing.h"

#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"

namespace sluice {

bool lists_as_json(Format format) {
  if (format != Format::Text && format != Format::Json) fail("scans, anomalies and waivers are listed as text or json");
  return format == Format::Json;
}

void begin_items(JsonWriter& json) { json.begin_object(kLines).key("items").begin_array(kLines); }

std::string end_items(JsonWriter& json, uint64_t total) {
  json.end_array().key("total").number(total).end_object();
  return document_of(json);
}

std::string document_of(JsonWriter& json) { return printable_json(json.take()) + "\n"; }

void write_text(JsonWriter& json, std::string_view key, std::string_view text) {
  json.key(key).string(escape_bad_bytes(text));
}

void write_text_or_null(JsonWriter& json, std::string_view key, std::string_view text) {
  if (text.empty()) {
    json.key(key).null();
  } else {
    write_text(json, key, text);
  }
}

std::string whose_past(const std::string& suite, const std::string& env) {
  std::vector<std::string> parts;
  if (!suite.empty()) parts.push_back("suite " + suite);
  if (!env.empty()) parts.push_back("env " + env);
  return join(parts, ", ");
}

}  // namespace sluice
