#include <simdjson.h>

#include <optional>
#include <vector>

#include "base/fail.h"
#include "result/json.h"
#include "result/json_fields.h"

namespace sluice {
namespace {

using Element = simdjson::dom::element;

[[noreturn]] void refuse(std::string_view key, std::string_view problem) {
  fail("cannot read the result: `{}` {}", key, problem);
}

/// `expected` is the type in words.
template <typename Type>
Type require(Element element, std::string_view key, std::string_view expected) {
  Type value{};
  if (element.get(value) != simdjson::SUCCESS) refuse(key, format("must be {}", expected));
  return value;
}

/// Fills the fields of one object. Each read() has the key only for its messages.
class ObjectReader {
 public:
  explicit ObjectReader(simdjson::dom::object object) : object_(object) {}

  static JsonForm form() { return JsonForm::Whole; }

  void always(std::string_view key, auto& field) {
    const std::optional<Element> element = find(key);
    if (!element) refuse(key, "is missing");
    read(*element, key, field);
  }

  void if_any(std::string_view key, auto& field) {
    if (const std::optional<Element> element = find(key)) read(*element, key, field);
  }

  void whole_only(std::string_view key, auto& field) { if_any(key, field); }
  void or_null(std::string_view key, std::string& text) { always(key, text); }
  void spread(std::string_view key, auto& counts) { if_any(key, counts); }

  template <typename Value>
  void constant(std::string_view key, const Value& expected) {
    Value found{};
    always(key, found);
    if (found != expected) refuse(key, format("must be {}", expected));
  }

  static void read_whole(Element element, auto& value) { read(element, "the whole", value); }

 private:
  [[nodiscard]] std::optional<Element> find(std::string_view key) const {
    Element element;
    if (object_.at_key(key).get(element) != simdjson::SUCCESS) return std::nullopt;
    return element;
  }

  static void read(Element element, std::string_view key, bool& truth) {
    truth = require<bool>(element, key, "true or false");
  }
  static void read(Element element, std::string_view key, int64_t& number) {
    number = require<int64_t>(element, key, "an integer");
  }
  static void read(Element element, std::string_view key, uint64_t& count) {
    count = require<uint64_t>(element, key, "a count");
  }
  static void read(Element element, std::string_view key, double& number) {
    number = require<double>(element, key, "a number");
  }

  /// What is not UTF-8 is a list of bytes.
  static void read(Element element, std::string_view key, std::string& text) {
    if (element.is_string()) {
      text = require<std::string_view>(element, key, "text");
      return;
    }
    for (const Element item : require<simdjson::dom::array>(element, key, "text")) {
      const auto byte = require<uint64_t>(item, key, "text");
      if (byte > UINT8_MAX) refuse(key, "must be text");
      text += static_cast<char>(byte);
    }
  }

  template <typename Value>
  static void read(Element element, std::string_view key, std::optional<Value>& value) {
    read(element, key, value.emplace());
  }

  template <typename Item>
  static void read(Element element, std::string_view key, std::vector<Item>& list) {
    for (const Element item : require<simdjson::dom::array>(element, key, "a list"))
      read(item, key, list.emplace_back());
  }

  template <typename Value>
  static void read(Element element, std::string_view key, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      value = named<Value>(require<std::string_view>(element, key, "text"), key);
    } else {
      ObjectReader reader(require<simdjson::dom::object>(element, key, "an object"));
      json_fields::describe(reader, value);
    }
  }

  template <typename Enum>
  static Enum named(std::string_view name, std::string_view key) {
    for (const Enum value : json_fields::values_of(Enum{})) {
      if (json_fields::name_of(value) == name) return value;
    }
    refuse(key, "has an unknown value");
  }

  simdjson::dom::object object_;
};

}  // namespace

Result read_result(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::object root;
  const simdjson::padded_string padded(json);
  if (parser.parse(padded).get(root) != simdjson::SUCCESS) fail("cannot read the result: it is not a JSON object");
  Result result;
  ObjectReader reader(root);
  json_fields::describe(reader, result);
  return result;
}

template <typename Part>
Part read_part(std::string_view json) {
  simdjson::dom::parser parser;
  Element root;
  const simdjson::padded_string padded(json);
  if (parser.parse(padded).get(root) != simdjson::SUCCESS) fail("cannot read the result: it is not JSON");
  Part part;
  ObjectReader::read_whole(root, part);
  return part;
}

template Extent read_part(std::string_view);
template Snapshot read_part(std::string_view);
template std::vector<FailedCheck> read_part(std::string_view);
template std::vector<SourceRecord> read_part(std::string_view);
template std::vector<Change> read_part(std::string_view);
template std::vector<std::string> read_part(std::string_view);

}  // namespace sluice
