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

[[gnu::always_inline]] inline bool is_json_number(std::string_view token) {
  const char* at = token.data();
  const auto digits = [&at] {
    const char* start = at;
    while (is_digit(*at)) ++at;
    return at > start;
  };
  if (*at == '-') ++at;
  if (*at == '0') {
    ++at;
  } else if (!digits()) {
    return false;
  }
  if (*at == '.') {
    ++at;
    if (!digits()) return false;
  }
  if (*at == 'e' || *at == 'E') {
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    if (!digits()) return false;
  }
  return at == token.data() + token.size();
}

}  // namespace

[[gnu::always_inline]] inline JsonField* JsonField::find(std::string_view child) const {
  if ((key_sizes_ >> child.size() % 64 & 1) == 0) return nullptr;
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
  key_sizes_ |= uint64_t{1} << child.size() % 64;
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
    if (status == simdjson::SUCCESS && top_object(document, text, root, arena) && document.at_end())
      return Outcome::kRead;
    return too_deep_ ? Outcome::kTooDeep : Outcome::kMalformed;
  }

  bool read_lines(std::span<const std::string_view> lines, JsonField& root, Arena& arena,
                  const std::function<void(size_t)>& take) {
    const std::string_view text(lines.front().data(), lines.back().data() + lines.back().size());
    ondemand::document_stream documents;
    if (parser_.iterate_many(text.data(), text.size(), text.size() + 1).get(documents) != simdjson::SUCCESS)
      return false;
    // If an object starts at each line and nowhere else, none runs over or shares a line. Only the last line could
    // still have more on it, so that is read by itself.
    auto next = documents.begin();
    for (size_t line = 0; line < lines.size(); ++line, ++next) {
      ondemand::document_reference document;
      if (!(next != documents.end()) || (*next).get(document) != simdjson::SUCCESS ||
          text.data() + next.current_index() != lines[line].data())
        return false;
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
    escapes_ = text.find('\\') != std::string_view::npos;
    ondemand::object top;
    const bool valid = document.get_object().get(top) == simdjson::SUCCESS && object(top, &root, nullptr, 1);
    if (!approached_.empty()) [[unlikely]]
      mark_approached();
    return valid;
  }

  [[gnu::noinline]] void approach(const NearKeys& fields, std::string_view key) {
    for (JsonField* field : fields.find(key)) approached_.push_back(field);
  }

  [[gnu::noinline]] void mark_approached() {
    for (JsonField* field : approached_) {
      if (field->met_in == objects_read_) continue;
      owner_.met_near_key = true;
      mark(*field, Value::unreadable(Fault::Mismatch));
    }
    approached_.clear();
  }

  /// Gives one value to a field and to all below it.
  void mark(JsonField& field, const Value& unreadable) {
    meet(field);
    if (field.wanted) field.value = unreadable;
    for (const auto& child : field.children) mark(*child, unreadable);
  }

  /// True if the object has had this key before.
  [[gnu::always_inline]] bool meet(JsonField& field) const {
    if (field.met_in == objects_read_) return true;
    field.met_in = objects_read_;
    if (owner_.met != nullptr) owner_.met->push_back(&field);
    return false;
  }

  // Each of these returns false for invalid JSON, and appends compact JSON to `spelled` if that is set.

  bool object(ondemand::object& entries, JsonField* parent, std::string* spelled, int depth) {
    const NearKeys* near_keys = parent != nullptr ? parent->near_keys_.get() : nullptr;
    if (spelled != nullptr) *spelled += '{';
    for (auto result : entries) {
      ondemand::field entry;
      if (std::move(result).get(entry) != simdjson::SUCCESS) return false;
      std::string_view key = entry.escaped_key();
      if (escapes_ && key.find('\\') != std::string_view::npos &&
          entry.unescaped_key(true).get(key) != simdjson::SUCCESS)
        return false;
      JsonField* field = parent != nullptr ? parent->find(key) : nullptr;
      if (field == nullptr && parent != nullptr && owner_.admits && owner_.admits(*parent, key)) {
        field = &parent->add(key);
        field->wanted = true;
      }
      const bool may_be_near = field != nullptr ? field->has_twin_ : near_keys != nullptr && near_keys->may_hold(key);
      if (may_be_near) [[unlikely]]
        approach(*near_keys, key);
      if (spelled != nullptr) spelled->append(spelled->back() == '{' ? "" : ",").append(quote(key)).append(":");
      const bool repeated = field != nullptr && meet(*field);
      if (!value(entry.value(), field, spelled, depth)) return false;
      // Readers disagree on which of the two counts.
      if (repeated && field->wanted) field->value = Value::unreadable(Fault::Repeated);
    }
    if (spelled != nullptr) *spelled += '}';
    return true;
  }

  bool array(ondemand::array& items, const JsonField* field, std::string* spelled, int depth) {
    if (spelled != nullptr) *spelled += '[';
    bool has_items = false;
    for (auto result : items) {
      has_items = true;
      ondemand::value item;
      if (spelled != nullptr && spelled->back() != '[') *spelled += ',';
      if (result.get(item) != simdjson::SUCCESS || !value(item, nullptr, spelled, depth)) return false;
    }
    if (spelled != nullptr) *spelled += ']';
    if (field == nullptr || !has_items) return true;
    for (const auto& child : field->children) mark(*child, inside_list());
    return true;
  }

  bool container(ondemand::value& node, bool is_object, JsonField* field, std::string* spelled, int depth) {
    if (depth >= kMaxNesting) return !(too_deep_ = true);
    const bool wanted = field != nullptr && field->wanted;
    std::string own;
    if (wanted && spelled == nullptr) spelled = &own;
    const size_t start = wanted ? spelled->size() : 0;
    ondemand::object entries;
    ondemand::array items;
    const bool valid =
        is_object ? node.get_object().get(entries) == simdjson::SUCCESS && object(entries, field, spelled, depth + 1)
                  : node.get_array().get(items) == simdjson::SUCCESS && array(items, field, spelled, depth + 1);
    if (valid && wanted) field->value = Value::of(Kind::Nested, arena_->keep(std::string_view(*spelled).substr(start)));
    return valid;
  }

  [[gnu::always_inline]] bool value(ondemand::value& node, JsonField* field, std::string* spelled, int depth) {
    const std::string_view raw = node.raw_json_token();
    if (raw.empty()) return false;
    if (raw[0] == '{' || raw[0] == '[') return container(node, raw[0] == '{', field, spelled, depth);
    std::string_view token = without_trailing_space(raw);
    const bool wanted = field != nullptr && field->wanted;
    Value read;
    if (raw[0] == '"') {
      std::string_view text = token.substr(1, token.size() - 2);
      if (escapes_ && text.find('\\') != std::string_view::npos) {
        if (node.get_string(true).get(text) != simdjson::SUCCESS) return false;
        if (wanted) text = arena_->keep(text);
      } else if (ondemand::raw_json_string consumed; node.get_raw_json_string().get(consumed) != simdjson::SUCCESS) {
        return false;
      }
      read = Value::of(Kind::Text, text);
    } else if (is_json_number(token)) {
      if (wanted) read = parse_number(token);
    } else if (token == "true" || token == "false") {
      read = Value::boolean(token == "true");
    } else if (token == "Infinity" || token == "-Infinity") {
      // Python writes these and NaN, which are not JSON.
      read = Value::floating(token[0] == '-' ? -INFINITY : INFINITY);
      token = token[0] == '-' ? "\"-inf\"" : "\"inf\"";
    } else if (token == "null" || token == "NaN") {
      token = "null";
    } else {
      return false;
    }
    if (wanted) field->value = read;
    if (spelled != nullptr)
      *spelled += raw[0] == '"' && token.find('\\') != std::string_view::npos ? quote(read.text()) : token;
    return true;
  }

  JsonObjectReader& owner_;
  /// The fields that a key of the current record is near to.
  std::vector<JsonField*> approached_;
  ondemand::parser parser_;
  Arena* arena_ = nullptr;
  uint64_t objects_read_ = 0;
  bool escapes_ = false;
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
