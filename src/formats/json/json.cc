// JSON Lines, or an array of objects, as a source. Its columns are the keys that occur.
#include <algorithm>
#include <atomic>
#include <utility>

#include "base/added_columns.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/formats.h"
#include "formats/json/discovery.h"
#include "formats/json/object_reader.h"
#include "formats/json/parser.h"
#include "formats/json/records.h"
#include "formats/text/text_source.h"
#include "formats/text/window.h"

namespace sluice {
namespace {

/// The keys of a valid object, if one of them could be among `names`.
std::vector<std::string> keys_that_may_clash(std::string_view object, std::span<const std::string_view> names) {
  const auto occurs = [&](std::string_view name) { return object.find(name) != std::string_view::npos; };
  if (!occurs("\\u") && std::ranges::none_of(names, occurs)) return {};
  const std::string padded = std::string(object) + std::string(Window::kPadding, '\0');
  JsonObjectReader reader;
  reader.admits = [](const JsonField& parent, std::string_view) { return parent.depth == 0; };
  JsonField root;
  Arena arena;
  reader.read({padded.data(), object.size()}, root, arena);
  std::vector<std::string> keys;
  keys.reserve(root.children.size());
  for (const auto& child : root.children) keys.push_back(child->key);
  return keys;
}

class JsonSource : public TextSource {
 public:
  JsonSource(const std::shared_ptr<const File>& file, const OpenRequest& open_request)
      : TextSource(file, open_request.options.encoding), exact_names_(open_request.options.exact_names) {
    read_preamble();
    discover(open_request);
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    if (!met_near_key_) return {};
    return {
        format("{}: a record spells a field's key with another case or spacing, so the field cannot be read there; "
               "`exact_names: true` makes it missing",
               file_->name)};
  }

  [[nodiscard]] Framing framing(std::span<const std::string_view> /*added*/) const override {
    return is_array_ ? Framing{preamble_, ",\n", "]\n"} : Framing{preamble_};
  }

  void extend(std::string& out, std::string_view raw, bool malformed, std::span<const std::string_view> names,
              std::span<const Value> values) const override {
    bool has_members = true;
    // A key that no check needs may come too late to be a column, so the caller could not avoid its name.
    std::vector<std::string> keys;
    if (malformed) {
      out += "{\"_record\":" + quote(without_line_end(raw));
    } else {
      const std::string_view unclosed = raw.substr(0, raw.rfind('}'));
      out += unclosed;
      has_members = trim_unicode(unclosed) != "{";
      keys = keys_that_may_clash(raw, names);
    }
    for (size_t i = 0; i < names.size(); ++i) {
      const bool taken = std::ranges::count(keys, names[i]) > 0;
      const std::string name = taken ? added_column_name(names[i], keys) : std::string(names[i]);
      if (has_members || i > 0) out += ',';
      out += format("{}:{}", quote(name), to_json(to_cell(values[i])));
    }
    out += is_array_ ? "}" : "}\n";
  }

  void compose(std::string& out, std::span<const Record::Field> fields, std::string_view line_end) const override {
    std::vector<std::string> members;
    for (const Record::Field& field : fields) {
      if (field.value.kind == Kind::Unreadable)
        fail("a row for {} has a value of {} that cannot be read", file_->name, quote(field.name));
      members.push_back(format("{}:{}", quote(field.name), to_json(to_cell(field.value))));
    }
    out += format("{{{}}}{}", join(members, ","), is_array_ ? "" : line_end);
  }

  [[nodiscard]] std::string why_malformed(std::string_view /*record*/) const override {
    return "it is not a valid JSON object";
  }

 private:
  /// The offset of the next byte that is no white space.
  size_t skip_space(Window& window, size_t from) const {
    for (;;) {
      const size_t found = window.from(0).find_first_not_of(kJsonSpace, from);
      if (found != std::string_view::npos) return found;
      if (window.end()) fail("{} is {}", file_->name, is_array_ ? "cut off: its JSON array is never closed" : "empty");
      if (window.from(0).size() > kMaxRecordBytes) fail_record_too_long(*file_, 1);
      window.grow();
    }
  }

  void read_preamble() {
    const auto bytes = open_text(*file_, encoding_);
    Window window(*bytes);
    window.load(0, 4096);
    const size_t mark = window.from(0).starts_with(kUtf8ByteOrderMark) ? kUtf8ByteOrderMark.size() : 0;
    // UTF-16 with no byte order mark has a zero in its first character.
    if (window.from(0).substr(0, 2).find('\0') != std::string_view::npos) fail_not_utf8(*file_, 1);
    const size_t first = skip_space(window, mark);
    is_array_ = window.from(0)[first] == '[';
    const size_t start = is_array_ ? skip_space(window, first + 1) : mark;
    preamble_ = window.from(0).substr(0, start);
  }

  /// Reads on until each field has been met with a value, which is mostly in the first row.
  void discover(const OpenRequest& open_request) {
    Discovery discovery(*file_, open_request);
    ScanRequest request{.raw = true, .resources = open_request.resources};
    // A fixed size, so that the columns found do not depend on the tuning.
    request.resources.block_bytes = 32 << 10;
    const auto pass = scan(request);
    const auto reader = pass->reader();
    Batch batch;
    bool only_a_brace = false;
    while (reader->next(batch)) {
      if (batch.first_row == 0) only_a_brace = trim_unicode(batch.raw[0]) == "{";
      for (size_t row = 0; row < batch.size; ++row) discovery.see(batch.raw[row]);
      if (!open_request.every_column && discovery.any_valid && discovery.has_every_field()) break;
    }
    if (only_a_brace) {
      fail("{}, line 1: a JSON object goes on over several lines; write one object a line, or an array of objects",
           file_->name);
    }
    if (!discovery.any_valid) discovery.assume_fields();
    columns_ = std::move(discovery.columns);
    paths_ = std::move(discovery.paths);
  }

  std::unique_ptr<BlockParser> parser(const ScanRequest& request) override {
    std::vector<const KeyPath*> wanted;
    for (const size_t column : request.columns) wanted.push_back(&paths_[column]);
    return json_parser(is_array_, wanted, exact_names_, met_near_key_);
  }

  bool exact_names_;
  std::atomic<bool> met_near_key_ = false;
  bool is_array_ = false;
  std::vector<KeyPath> paths_;
};

}  // namespace

std::unique_ptr<Source> open_json(const std::shared_ptr<const File>& file, const OpenRequest& open_request) {
  return std::make_unique<JsonSource>(file, open_request);
}

}  // namespace sluice
