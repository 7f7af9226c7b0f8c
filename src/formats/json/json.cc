// JSON Lines, or an array of objects, as a source. Its columns are the keys that occur.
#include <algorithm>
#include <atomic>
#include <utility>

#include "base/added_columns.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/formats.h"
#include "formats/json/cells.h"
#include "formats/json/discovery.h"
#include "formats/json/object_reader.h"
#include "formats/json/records.h"
#include "table/malformed.h"

namespace sluice {
namespace {

void add_fields(const JsonField& parent, Record& record) {
  for (const auto& child : parent.children) {
    record.add(child->path, child->value, child->depth > 1);
    add_fields(*child, record);
  }
}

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

class JsonParser : public BlockParser {
 public:
  JsonParser(bool array, const std::vector<const KeyPath*>& columns, bool exact_names, std::atomic<bool>& met_near_key)
      : array_(array), cells_(columns, root_, reader_), met_near_key_(met_near_key) {
    if (!exact_names) root_.watch_near_keys();
  }

  [[nodiscard]] size_t guess_start(std::string_view text) const override {
    if (!array_) return after_line_end(text);
    // An item mostly starts as the last one did: with the same first key.
    return open_request_.empty() ? std::string_view::npos : text.find(open_request_, 1);
  }

  std::optional<Extent> split(std::string_view text, size_t stop, bool at_end) override {
    text_ = text.data();
    return (array_ ? split_json_array : split_json_lines)(text, stop, at_end, records_);
  }

  void accept() override {
    if (array_ && !records_.empty()) open_request_ = records_[0].substr(0, std::min<size_t>(records_[0].find(':'), 64));
  }

  void fill(Batch& batch) override {
    read_records(batch);
    if (reader_.met_near_key) met_near_key_ = true;
  }

  [[nodiscard]] std::string_view text_of(size_t row) const override { return records_[row]; }

  bool read_whole(size_t row, Record& record) override {
    JsonField root;
    reader_.admits = [](const JsonField&, std::string_view) { return true; };
    if (reader_.read(records_[row], root, *record.arena) != JsonObjectReader::Outcome::kRead) return false;
    add_fields(root, record);
    return true;
  }

 private:
  void read_records(Batch& batch) {
    arena_.clear();
    const size_t rows = records_.size();
    batch.malformed = nullptr;
    cells_.start(rows, batch.columns);
    const auto take = [&](size_t row) { cells_.take(row, batch.columns); };
    if (!array_ && reader_.read_lines(records_, root_, arena_, take)) return;
    cells_.forget();
    cells_.start(rows, batch.columns);
    uint8_t* malformed = malformed_.room(rows);
    for (size_t row = 0; row < rows; ++row) {
      const auto outcome = reader_.read(records_[row], root_, arena_);
      if (outcome == JsonObjectReader::Outcome::kTooDeep) {
        throw Broken{static_cast<size_t>(records_[row].data() - text_),
                     format("nesting is deeper than the limit of {}", kMaxNesting)};
      }
      malformed[row] = outcome == JsonObjectReader::Outcome::kRead ? 0 : 1;
      if (malformed[row] != 0) {
        batch.malformed = malformed;
        cells_.forget();
      }
      take(row);
    }
  }

  bool array_;
  std::string open_request_;
  JsonField root_;
  JsonObjectReader reader_;
  JsonCells cells_;
  std::atomic<bool>& met_near_key_;
  const char* text_ = nullptr;
  std::vector<std::string_view> records_;
  Buffer<uint8_t> malformed_;
  Arena arena_;
};

class JsonSource : public TextSource, public MalformedCauses {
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
    return array_ ? Framing{preamble_, ",\n", "]\n"} : Framing{preamble_};
  }

  void extend(std::string& out, std::string_view raw, bool malformed, std::span<const std::string_view> names,
              std::span<const Value> values) const override {
    const std::string_view inside = raw.substr(0, raw.rfind('}'));
    out += malformed ? "{\"_record\":" + quote(without_line_end(raw)) : std::string(inside);
    // A key that no check needs may come too late to be a column, so the caller could not avoid its name.
    const std::vector<std::string> keys = malformed ? std::vector<std::string>() : keys_that_may_clash(raw, names);
    for (size_t i = 0; i < names.size(); ++i) {
      const bool taken = std::ranges::count(keys, names[i]) > 0;
      const std::string name = taken ? added_column_name(names[i], keys) : std::string(names[i]);
      const bool first = i == 0 && !malformed && trim_unicode(inside) == "{";
      out += format("{}{}:{}", first ? "" : ",", quote(name), to_json(to_cell(values[i])));
    }
    out += array_ ? "}" : "}\n";
  }

  [[nodiscard]] std::string why_malformed(std::string_view /*record*/) const override {
    return "it is not a valid JSON object";
  }

 private:
  void read_preamble() {
    const auto bytes = open_text(*file_, encoding_);
    Window window(*bytes);
    window.load(0, 4096);
    const auto first_after = [&](size_t from) {
      while (window.from(0).find_first_not_of(kJsonSpace, from) == std::string_view::npos) {
        if (window.end()) fail("{} is {}", file_->name, array_ ? "cut off: its JSON array is never closed" : "empty");
        if (window.from(0).size() > kMaxRecordBytes) fail_record_too_long(*file_, 1);
        window.grow();
      }
      return window.from(0).find_first_not_of(kJsonSpace, from);
    };
    const size_t mark = window.from(0).starts_with("\xEF\xBB\xBF") ? 3 : 0;
    if (window.from(0).substr(0, 2).find('\0') != std::string_view::npos) fail_not_utf8(*file_, 1);
    const size_t first = first_after(mark);
    array_ = window.from(0)[first] == '[';
    const size_t start = array_ ? first_after(first + 1) : mark;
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
    return std::make_unique<JsonParser>(array_, wanted, exact_names_, met_near_key_);
  }

  bool exact_names_;
  std::atomic<bool> met_near_key_ = false;
  bool array_ = false;
  std::vector<KeyPath> paths_;
};

}  // namespace

std::unique_ptr<Source> open_json(const std::shared_ptr<const File>& file, const OpenRequest& open_request) {
  return std::make_unique<JsonSource>(file, open_request);
}

}  // namespace sluice
