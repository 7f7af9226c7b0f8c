#include <optional>
#include <vector>

#include "base/fail.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "result/json.h"
#include "result/json_fields.h"

namespace sluice {
namespace {

using Layout = JsonWriter::Layout;
using json_fields::Is;

class ResultWriter {
 public:
  explicit ResultWriter(JsonForm form) : form_(form) {}

  std::string text_of(const auto& whole) {
    write(whole);
    return json_.take();
  }

  [[nodiscard]] JsonForm form() const { return form_; }

  void always(std::string_view key, const auto& field) {
    json_.key(key);
    write(field);
  }

  void if_any(std::string_view key, const auto& field) {
    if (is_set(field)) always(key, field);
  }

  void whole_only(std::string_view key, const auto& field) {
    if (is_whole()) if_any(key, field);
  }

  void or_null(std::string_view key, const std::string& text) {
    if (text.empty() && !is_whole()) {
      json_.key(key).null();
    } else {
      always(key, text);
    }
  }

  void spread(std::string_view key, const std::vector<std::pair<std::string, uint64_t>>& counts) {
    if (is_whole()) {
      if_any(key, counts);
    } else {
      write_as_members(counts);
    }
  }

  void constant(std::string_view key, const auto& value) { always(key, value); }

 private:
  [[nodiscard]] bool is_whole() const { return form_ == JsonForm::Whole; }

  /// Only the public form is laid out for people.
  [[nodiscard]] Layout layout(bool takes_lines) const {
    if (is_whole()) return Layout::Compact;
    return takes_lines ? Layout::Lines : Layout::Spaced;
  }

  static bool is_set(bool flag) { return flag; }
  static bool is_set(const std::string& text) { return !text.empty(); }
  template <typename Item>
  static bool is_set(const std::vector<Item>& list) {
    return !list.empty();
  }
  template <typename Value>
  static bool is_set(const std::optional<Value>& value) {
    return value.has_value();
  }
  [[nodiscard]] bool is_set(const std::optional<std::string>& text) const {
    return text.has_value() && (is_whole() || !text->empty());
  }

  void write(bool truth) { json_.boolean(truth); }
  void write(int64_t number) { json_.number(number); }
  void write(uint64_t number) { json_.number(number); }
  void write(double seconds) { json_.raw(is_whole() ? format("{}", seconds) : format("{:.3f}", seconds)); }

  /// JSON has no string for what is not UTF-8, such as some files' names. The whole form lists its bytes.
  void write(const std::string& text) {
    if (!is_whole() || is_utf8(text)) {
      json_.string(escape_bad_bytes(text));
      return;
    }
    json_.begin_array();
    for (const unsigned char byte : text) json_.number(uint64_t{byte});
    json_.end_array();
  }

  void write(const Cell& cell) {
    if (is_whole()) {
      write_object(cell);
    } else {
      json_.cell(cell);
    }
  }

  void write(const NamedCells& cells) {
    if (is_whole()) {
      write_list(cells);
      return;
    }
    json_.begin_object(Layout::Spaced);
    write_as_members(cells);
    json_.end_object();
  }

  void write(const std::vector<std::pair<std::string, uint64_t>>& counts) {
    if (is_whole()) {
      write_list(counts);
      return;
    }
    json_.begin_object(Layout::Spaced);
    write_as_members(counts);
    json_.end_object();
  }

  template <typename Value>
  void write(const std::optional<Value>& value) {
    write(*value);
  }

  template <typename Item>
  void write(const std::vector<Item>& list) {
    write_list(list);
  }

  template <typename Value>
  void write(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      json_.string(json_fields::name_of(value));
    } else {
      write_object(value);
    }
  }

  template <typename Item>
  void write_list(const std::vector<Item>& list) {
    constexpr bool kItemsTakeLines = !Is<Item, std::string> && !Is<Item, Cell> && !Is<Item, Explanation::Common>;
    json_.begin_array(layout(kItemsTakeLines));
    for (const Item& item : list) write(item);
    json_.end_array();
  }

  template <typename Object>
  void write_object(const Object& object) {
    constexpr bool kHoldsListsOfObjects = Is<Object, Result> || Is<Object, TableResult> || Is<Object, Anomaly>;
    json_.begin_object(layout(kHoldsListsOfObjects));
    json_fields::describe(*this, object);
    json_.end_object();
  }

  void write_as_members(const auto& named_values) {
    for (const auto& [name, value] : named_values) always(escape_bad_bytes(name), value);
  }

  JsonForm form_;
  JsonWriter json_;
};

}  // namespace

std::string write_result(const Result& result, JsonForm form) { return ResultWriter(form).text_of(result); }

template <typename Part>
std::string write_part(const Part& part, JsonForm form) {
  return ResultWriter(form).text_of(part);
}

template std::string write_part(const Extent&, JsonForm);
template std::string write_part(const Snapshot&, JsonForm);
template std::string write_part(const std::vector<FailedCheck>&, JsonForm);
template std::string write_part(const std::vector<SourceRecord>&, JsonForm);
template std::string write_part(const std::vector<Change>&, JsonForm);
template std::string write_part(const std::vector<std::string>&, JsonForm);

}  // namespace sluice
