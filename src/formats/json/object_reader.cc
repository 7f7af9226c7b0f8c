#include "formats/json/object_reader.h"

#include <simdjson.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "base/limits.h"
#include "base/short_copy.h"
#include "base/text.h"
#include "value/inside_list.h"
#include "value/number.h"

namespace sluice {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr size_t kFewKeys = 16;

std::string_view without_trailing_space(std::string_view token) {
  while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') token.remove_suffix(1);
  return token;
}

[[gnu::always_inline]] inline const char* skip_digits(const char* at) {
  while (is_digit(*at)) ++at;
  return at;
}

/// The byte after the token must be readable, and is never part of a number.
[[gnu::always_inline]] inline bool is_json_number(std::string_view token) {
  const char* at = token.data();
  if (*at == '-') ++at;
  if (!is_digit(*at)) return false;
  at = *at == '0' ? at + 1 : skip_digits(at + 1);
  if (*at == '.') {
    if (!is_digit(at[1])) return false;
    at = skip_digits(at + 2);
  }
  if (*at == 'e' || *at == 'E') {
    ++at;
    if (*at == '+' || *at == '-') ++at;
    if (!is_digit(*at)) return false;
    at = skip_digits(at + 1);
  }
  return at == token.data() + token.size();
}

/// Takes the value of one of simdjson's results. False if that is an error.
template <typename Result, typename T>
[[gnu::always_inline]] inline bool get(Result&& result, T& value) {
  return std::forward<Result>(result).get(value) == simdjson::SUCCESS;
}

[[gnu::always_inline]] inline bool has_backslash(std::string_view text) {
  return text.find('\\') != std::string_view::npos;
}

[[gnu::always_inline]] inline bool is_wanted(const JsonField* field) { return field != nullptr && field->wanted; }

void spell_key(std::string_view key, std::string& spelled) {
  if (spelled.back() != '{') spelled += ',';
  spelled.append(quote(key)).append(":");
}

}  // namespace

[[gnu::always_inline]] inline JsonField* JsonField::find(std::string_view child) const {
  if (((key_sizes_ >> (child.size() % 64)) & 1) == 0) return nullptr;
  if (children.size() > kFewKeys) {
    const auto found = by_key_.find(child);
    return found != by_key_.end() ? found->second : nullptr;
  }
  for (const auto& candidate : children) {
    if (equal_short(candidate->key, child)) return candidate.get();
  }
  return nullptr;
}

JsonField& JsonField::add(std::string_view child) {
  if (JsonField* known = find(child)) return *known;
  JsonField& added = *children.emplace_back(std::make_unique<JsonField>());
  added.key = child;
  added.path = depth == 0 ? added.key : path + "." + added.key;
  added.depth = depth + 1;
  added.parent = this;
  by_key_.emplace(added.key, &added);
  key_sizes_ |= uint64_t{1} << (child.size() % 64);
  return added;
}

void JsonField::watch_near_keys() {
  if (children.empty()) return;
  near_keys_ = std::make_unique<NearKeys>();
  for (const auto& child : children) near_keys_->add(child->key, child.get());
  for (const auto& child : children) {
    child->has_twin_ = near_keys_->find(child->key).size() > 1;
    child->watch_near_keys();
  }
}

/// simdjson's On-Demand interface checks only what is visited, so this visits everything.
class JsonObjectReader::Walker {
 public:
  explicit Walker(JsonObjectReader& owner) : owner_(owner) {}

  Outcome read(std::string_view text, JsonField& root, Arena& arena) {
    ondemand::document document;
    too_deep_ = false;
    const simdjson::error_code status = parser_.iterate(text, text.size() + simdjson::SIMDJSON_PADDING).get(document);
    if (status == simdjson::MEMALLOC) throw std::bad_alloc();
    if (status != simdjson::SUCCESS) return Outcome::kMalformed;
    const bool valid = top_object(document, text, root, arena);
    if (too_deep_) return Outcome::kTooDeep;
    return valid && document.at_end() ? Outcome::kRead : Outcome::kMalformed;
  }

  bool read_lines(std::span<const std::string_view> lines, JsonField& root, Arena& arena,
                  const std::function<void(size_t)>& take) {
    const std::string_view text(lines.front().data(), lines.back().data() + lines.back().size());
    ondemand::document_stream documents;
    if (!get(parser_.iterate_many(text.data(), text.size(), text.size() + 1), documents)) return false;
    // If an object starts at each line and nowhere else, none runs over or shares a line. Only the last line could
    // still have more on it, so that is read by itself.
    auto next = documents.begin();
    for (size_t line = 0; line < lines.size(); ++line, ++next) {
      ondemand::document_reference document;
      const bool has_document = next != documents.end();
      if (!has_document || !get(*next, document)) return false;
      const bool starts_its_line = text.data() + next.current_index() == lines[line].data();
      if (!starts_its_line) return false;
      if (line + 1 == lines.size()) break;
      if (!top_object(document, lines[line], root, arena)) return false;
      take(line);
    }
    if (read(lines.back(), root, arena) != Outcome::kRead) return false;
    take(lines.size() - 1);
    return true;
  }

 private:
  template <typename Document>
  bool top_object(Document& document, std::string_view text, JsonField& root, Arena& arena) {
    arena_ = &arena;
    ++objects_read_;
    has_escapes_ = has_backslash(text);
    ondemand::object top;
    const bool valid = get(document.get_object(), top) && object(top, &root, nullptr, 1);
    if (!near_fields_.empty()) [[unlikely]]
      mark_near_fields();
    return valid;
  }

  [[gnu::noinline]] void note_near_key(const NearKeys& fields, std::string_view key) {
    for (JsonField* field : fields.find(key)) near_fields_.push_back(field);
  }

  [[gnu::noinline]] void mark_near_fields() {
    for (JsonField* field : near_fields_) {
      if (was_met(*field)) continue;
      owner_.met_near_key = true;
      mark(*field, Value::unreadable(Fault::Mismatch));
    }
    near_fields_.clear();
  }

  /// Gives one value to a field and to all below it.
  void mark(JsonField& field, const Value& unreadable) {
    meet(field);
    if (field.wanted) field.value = unreadable;
    for (const auto& child : field.children) mark(*child, unreadable);
  }

  /// Whether the current record has had this key.
  [[nodiscard, gnu::always_inline]] bool was_met(const JsonField& field) const { return field.met_in == objects_read_; }

  [[gnu::always_inline]] void meet(JsonField& field) const {
    if (was_met(field)) return;
    field.met_in = objects_read_;
    if (owner_.met != nullptr) owner_.met->push_back(&field);
  }

  /// Null for a key that is no field and may not become one. Notes the fields that the key is near to.
  [[gnu::always_inline]] JsonField* field_for(JsonField& parent, const NearKeys* near_keys, std::string_view key) {
    JsonField* field = parent.find(key);
    if (field == nullptr && owner_.admits && owner_.admits(parent, key)) {
      field = &parent.add(key);
      field->wanted = true;
    }
    const bool may_be_near = field != nullptr ? field->has_twin_ : near_keys != nullptr && near_keys->may_hold(key);
    if (may_be_near) [[unlikely]]
      note_near_key(*near_keys, key);
    return field;
  }

  // Each of these returns false for invalid JSON, and appends compact JSON to `spelled` if that is set.

  bool object(ondemand::object& entries, JsonField* parent, std::string* spelled, int depth) {
    const NearKeys* near_keys = parent != nullptr ? parent->near_keys_.get() : nullptr;
    if (spelled != nullptr) *spelled += '{';
    for (auto result : entries) {
      ondemand::field entry;
      if (!get(std::move(result), entry) || !member(entry, parent, near_keys, spelled, depth)) return false;
    }
    if (spelled != nullptr) *spelled += '}';
    return true;
  }

  [[gnu::always_inline]] bool member(ondemand::field& entry, JsonField* parent, const NearKeys* near_keys,
                                     std::string* spelled, int depth) {
    std::string_view key = entry.escaped_key();
    if (has_escapes_ && has_backslash(key)) {
      if (!get(entry.unescaped_key(true), key)) return false;
    }
    JsonField* field = parent != nullptr ? field_for(*parent, near_keys, key) : nullptr;
    if (spelled != nullptr) spell_key(key, *spelled);
    const bool repeated = field != nullptr && was_met(*field);
    if (field != nullptr) meet(*field);
    if (!value(entry.value(), field, spelled, depth)) return false;
    // Readers disagree on which of the two counts.
    if (repeated && field->wanted) field->value = Value::unreadable(Fault::Repeated);
    return true;
  }

  bool array(ondemand::array& items, const JsonField* field, std::string* spelled, int depth) {
    if (spelled != nullptr) *spelled += '[';
    bool has_items = false;
    for (auto result : items) {
      has_items = true;
      ondemand::value item;
      if (spelled != nullptr && spelled->back() != '[') *spelled += ',';
      if (!get(result, item) || !value(item, nullptr, spelled, depth)) return false;
    }
    if (spelled != nullptr) *spelled += ']';
    if (field == nullptr || !has_items) return true;
    for (const auto& child : field->children) mark(*child, inside_list());
    return true;
  }

  bool container(ondemand::value& node, bool is_object, JsonField* field, std::string* spelled, int depth) {
    if (depth >= kMaxNesting) {
      too_deep_ = true;
      return false;
    }
    const bool wanted = is_wanted(field);
    std::string own;
    if (wanted && spelled == nullptr) spelled = &own;
    const size_t start = wanted ? spelled->size() : 0;
    if (is_object) {
      ondemand::object entries;
      if (!get(node.get_object(), entries) || !object(entries, field, spelled, depth + 1)) return false;
    } else {
      ondemand::array items;
      if (!get(node.get_array(), items) || !array(items, field, spelled, depth + 1)) return false;
    }
    if (wanted) field->value = Value::of(Kind::Nested, arena_->keep(std::string_view(*spelled).substr(start)));
    return true;
  }

  [[gnu::always_inline]] bool value(ondemand::value& node, JsonField* field, std::string* spelled, int depth) {
    const std::string_view raw = node.raw_json_token();
    if (raw.empty()) return false;
    if (raw[0] == '{' || raw[0] == '[') return container(node, raw[0] == '{', field, spelled, depth);
    const std::string_view token = without_trailing_space(raw);
    if (raw[0] == '"') return string(node, token, field, spelled);
    if (!is_json_number(token)) return word(token, field, spelled);
    if (is_wanted(field)) field->value = parse_number(token);
    if (spelled != nullptr) *spelled += token;
    return true;
  }

  [[gnu::always_inline]] bool string(ondemand::value& node, std::string_view token, JsonField* field,
                                     std::string* spelled) {
    std::string_view text = token.substr(1, token.size() - 2);
    if (has_escapes_ && has_backslash(text)) {
      if (!get(node.get_string(true), text)) return false;
      if (is_wanted(field)) text = arena_->keep(text);
      if (spelled != nullptr) *spelled += quote(text);
    } else {
      // Otherwise the parser would not move past it.
      ondemand::raw_json_string consumed;
      if (!get(node.get_raw_json_string(), consumed)) return false;
      if (spelled != nullptr) *spelled += token;
    }
    if (is_wanted(field)) field->value = Value::of(Kind::Text, text);
    return true;
  }

  /// Python also writes the infinities and NaN, which are not JSON.
  [[gnu::always_inline]] static bool word(std::string_view token, JsonField* field, std::string* spelled) {
    Value read;
    std::string_view spelling = token;
    if (token == "true" || token == "false") {
      read = Value::boolean(token == "true");
    } else if (token == "null" || token == "NaN") {
      spelling = "null";
    } else if (token == "Infinity") {
      read = Value::floating(INFINITY);
      spelling = "\"inf\"";
    } else if (token == "-Infinity") {
      read = Value::floating(-INFINITY);
      spelling = "\"-inf\"";
    } else {
      return false;
    }
    if (is_wanted(field)) field->value = read;
    if (spelled != nullptr) *spelled += spelling;
    return true;
  }

  JsonObjectReader& owner_;
  /// The fields that a key of the current record is near to.
  std::vector<JsonField*> near_fields_;
  ondemand::parser parser_;
  Arena* arena_ = nullptr;
  uint64_t objects_read_ = 0;
  /// Anywhere in the current record.
  bool has_escapes_ = false;
  bool too_deep_ = false;
};

JsonObjectReader::JsonObjectReader() : walker_(std::make_unique<Walker>(*this)) {}
JsonObjectReader::~JsonObjectReader() = default;

JsonObjectReader::Outcome JsonObjectReader::read(std::string_view text, JsonField& root, Arena& arena) {
  return walker_->read(text, root, arena);
}

bool JsonObjectReader::read_lines(std::span<const std::string_view> lines, JsonField& root, Arena& arena,
                                  const std::function<void(size_t)>& take) {
  return walker_->read_lines(lines, root, arena, take);
}

}  // namespace sluice
