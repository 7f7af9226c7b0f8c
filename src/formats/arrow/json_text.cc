#include "formats/arrow/json_text.h"

#include <simdjson.h>

#include <nlohmann/json.hpp>
#include <string>

#include "value/number.h"

namespace sluice {

Value json_value(std::string_view json, Arena& arena) {
  std::string compact(json.size() + simdjson::SIMDJSON_PADDING, ' ');
  size_t size = 0;
  // The parser would pass over a byte order mark, and stop at a zero byte.
  const bool is_plain = !json.starts_with("\xEF") && json.find('\0') == std::string_view::npos;
  const bool valid = is_plain && nlohmann::json::accept(json) &&
                     simdjson::minify(json.data(), json.size(), compact.data(), size) == simdjson::SUCCESS;
  if (!valid) return Value::of(Kind::Text, json);
  compact.resize(size);
  if (compact[0] == '[' || compact[0] == '{') return Value::of(Kind::Nested, arena.keep(compact));
  if (compact[0] == '"') return Value::of(Kind::Text, arena.keep(nlohmann::json::parse(compact).get<std::string>()));
  if (compact == "true" || compact == "false") return Value::boolean(compact == "true");
  return compact == "null" ? Value{} : parse_number(compact);
}

}  // namespace sluice
