#include "exec/native/keys/untyped_keys.h"

#include "value/convert.h"

namespace sluice {
namespace {

Value read(const Value& value, Kind kind, const Locale& locale) {
  Arena unused;
  return read_as(value, kind, locale, unused);
}

Value number_in_any_spelling(const Value& text, const Locale& locale) {
  const Value number = read(text, kAnyNumber, locale);
  if (number.present()) return number;
  constexpr size_t kLongestWord = 5;
  return text.text().size() <= kLongestWord ? read(text, Kind::Boolean, locale) : number;
}

Value number_in_plain_spelling(std::string_view text) {
  if (text == "true" || text == "false") return Value::boolean(text == "true");
  const Value number = parse_number(text);
  return number.present() && number_to_text(normalise(number)) == text ? number : Value{};
}

Value type_text(const Value& text, const Locale& own, const Locale& partners, Spellings spellings) {
  const bool any_spelling = spellings == Spellings::Any && text.kind == Kind::Cell;
  const Value number = any_spelling ? number_in_any_spelling(text, own) : number_in_plain_spelling(text.text());
  if (number.present()) return number;
  const bool only_iso = own.date_format.empty() && partners.date_format.empty();
  if (only_iso && text.text().size() < std::string_view("2027-01-31").size()) return text;
  Value time = read(text, Kind::Timestamp, own);
  if (!time.present() && !partners.date_format.empty()) time = read(text, Kind::Timestamp, partners);
  return time.present() ? time : text;
}

Value type_key(const Value& stored, const Locale& own, const Locale& partners, Spellings spellings) {
  const Value value = is_text(stored.kind) ? type_text(stored, own, partners, spellings) : stored;
  if (value.kind == Kind::Boolean) return Value::integer(value.exact);
  if (value.kind == Kind::Date) return read(value, Kind::Timestamp, own);
  if (value.kind != Kind::Float) return value;
  const Value shortest = parse_number(number_to_text(value));
  return shortest.present() ? shortest : value;
}

}  // namespace

bool are_untyped(const Expr& key, const Expr& partner) {
  return key.type.kind == Kind::Any || partner.type.kind == Kind::Any;
}

const Vector& type_keys(const Vector& values, size_t count, const Expr& key, const Expr& partner, Spellings spellings,
                        VectorStore& store) {
  if (values.layout == Layout::Integers && is_exact(values.type.kind)) {
    store.vector = values;
    return store.vector;
  }
  auto* items = store.items<Value>(count);
  for (size_t i = 0; i < count; ++i) items[i] = type_key(values.at(i), *key.locale, *partner.locale, spellings);
  store.vector = {{Kind::Any}, Layout::Values, items, values.states};
  return store.vector;
}

bool holds_number_as_text(const Vector& values, size_t count, const Expr& partner) {
  if (values.layout == Layout::Integers) return false;
  for (size_t i = 0; i < count; ++i) {
    const Value value = values.at(i);
    if (is_text(value.kind) && number_in_any_spelling(value, *partner.locale).present()) return true;
  }
  return false;
}

}  // namespace sluice
