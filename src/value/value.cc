#include "value/value.h"

#include <cmath>

#include "base/assert.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

std::string hexadecimal(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "0x";
  for (const unsigned char byte : bytes) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

}  // namespace

Value Value::months(Int128 count) {
  Value value = duration(count);
  value.in_months = true;
  return value;
}

std::string_view to_string(Kind kind) {
  switch (kind) {
    case Kind::Missing:
      return "null";
    case Kind::Unreadable:
      return "unreadable";
    case Kind::Boolean:
      return "boolean";
    case Kind::Integer:
      return "integer";
    case Kind::Decimal:
      return "decimal";
    case Kind::Float:
      return "float";
    case Kind::Date:
      return "date";
    case Kind::Timestamp:
      return "timestamp";
    case Kind::Time:
      return "time";
    case Kind::Duration:
      return "duration";
    case Kind::Text:
    case Kind::Cell:
      return "text";
    case Kind::Binary:
      return "binary";
    case Kind::Nested:
      return "nested";
    case Kind::Any:
      return "mixed";
  }
  unreachable();
}

std::string with_article(Kind kind) {
  if (kind == kAnyNumber) return "a number";
  std::string name(to_string(kind));
  if (has_bytes(kind)) return name;
  return (kind == Kind::Integer ? "an " : "a ") + name;
}

std::string to_text(const Value& value) {
  switch (value.kind) {
    case Kind::Missing:
    case Kind::Unreadable:
      return "";
    case Kind::Boolean:
      return value.exact != 0 ? "true" : "false";
    case Kind::Integer:
    case Kind::Decimal:
    case Kind::Float:
      return number_to_text(value);
    case Kind::Date:
    case Kind::Timestamp:
    case Kind::Time:
    case Kind::Duration:
      return time_to_text(value);
    case Kind::Text:
    case Kind::Cell:
    case Kind::Nested:
      return std::string(value.text());
    case Kind::Binary:
      return hexadecimal(value.text());
    case Kind::Any:
      // Only a column is of this kind.
      break;
  }
  unreachable();
}

Cell to_cell(const Value& value) {
  if (!value.present()) return {};
  Cell::Kind kind = Cell::Kind::Text;
  if (value.kind == Kind::Boolean) kind = Cell::Kind::Boolean;
  if (value.kind == Kind::Nested) kind = Cell::Kind::Json;
  if (is_exact(value.kind) || (value.kind == Kind::Float && std::isfinite(value.real))) kind = Cell::Kind::Number;
  return {kind, escape_bad_bytes(to_text(value))};
}

std::string to_json(const Cell& cell) { return JsonWriter().cell(cell).take(); }

}  // namespace sluice
