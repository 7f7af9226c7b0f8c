#include "value/value.h"

#include <cmath>

#include "base/text.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {

Value Value::months(Int128 count) {
  Value value = of(Kind::Duration, count, 1);
  value.in_months = true;
  return value;
}

std::string_view to_string(Kind kind) {
  static constexpr std::string_view kNames[] = {"null",  "unreadable", "boolean",   "integer", "decimal",
                                                "float", "date",       "timestamp", "time",    "duration",
                                                "text",  "text",       "binary",    "nested",  "mixed"};
  return kNames[static_cast<size_t>(kind)];
}

std::string with_article(Kind kind) {
  if (kind == Kind::Decimal) return "a number";
  return std::string(has_bytes(kind) ? "" : kind == Kind::Integer ? "an " : "a ").append(to_string(kind));
}

std::string to_text(const Value& value) {
  if (!value.present()) return "";
  if (value.kind == Kind::Boolean) return value.exact != 0 ? "true" : "false";
  if (is_number(value.kind)) return number_to_text(value);
  if (!has_bytes(value.kind)) return time_to_text(value);
  if (value.kind != Kind::Binary) return std::string(value.text());
  std::string text = "0x";
  for (const unsigned char byte : value.text()) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

Cell to_cell(const Value& value) {
  if (!value.present()) return {};
  Cell::Kind kind = Cell::Kind::Text;
  if (value.kind == Kind::Boolean) kind = Cell::Kind::Boolean;
  if (value.kind == Kind::Nested) kind = Cell::Kind::Json;
  if (is_exact(value.kind) || (value.kind == Kind::Float && std::isfinite(value.real))) kind = Cell::Kind::Number;
  return {kind, escape_bad_bytes(to_text(value))};
}

std::string to_json(const Cell& cell) {
  if (cell.kind == Cell::Kind::Missing) return "null";
  return cell.kind == Cell::Kind::Text || cell.kind == Cell::Kind::Masked ? quote(cell.text) : cell.text;
}

}  // namespace sluice
