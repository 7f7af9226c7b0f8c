#include "formats/json/parser.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/json/cells.h"
#include "formats/json/object_reader.h"
#include "formats/json/records.h"

namespace sluice {
namespace {

void add_fields(const JsonField& parent, Record& record) {
  for (const auto& child : parent.children) {
    record.add(child->path, child->value, child->depth > 1);
    add_fields(*child, record);
  }
}

class JsonParser : public BlockParser {
 public:
  JsonParser(bool is_array, const std::vector<const KeyPath*>& columns, bool exact_names,
             std::atomic<bool>& met_near_key)
      : is_array_(is_array), cells_(columns, root_, reader_), met_near_key_(met_near_key) {
    if (!exact_names) root_.watch_near_keys();
  }

  [[nodiscard]] size_t guess_start(std::string_view text) const override {
    if (!is_array_) return after_line_end(text);
    // An item mostly starts as the last one did: with the same first key.
    return item_start_.empty() ? std::string_view::npos : text.find(item_start_, 1);
  }

  std::optional<Extent> split(std::string_view text, size_t stop, bool at_end) override {
    text_ = text.data();
    if (is_array_) return split_json_array(text, stop, at_end, records_);
    return split_json_lines(text, stop, at_end, records_);
  }

  void accept() override {
    constexpr size_t kLongestStart = 64;
    if (!is_array_ || records_.empty()) return;
    item_start_ = records_[0].substr(0, std::min(records_[0].find(':'), kLongestStart));
  }

  void fill(Batch& batch) override {
    arena_.clear();
    batch.malformed = nullptr;
    const bool has_read_all = !is_array_ && read_lines_at_once(batch);
    if (!has_read_all) read_one_by_one(batch);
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
  /// The quick way. False unless each line is one valid object.
  bool read_lines_at_once(Batch& batch) {
    cells_.start(records_.size(), batch.columns);
    return reader_.read_lines(records_, root_, arena_, [&](size_t row) { cells_.take(row, batch.columns); });
  }

  void read_one_by_one(Batch& batch) {
    const size_t rows = records_.size();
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
      cells_.take(row, batch.columns);
    }
  }

  bool is_array_;
  /// The text of an earlier item of the array, up to its first colon.
  std::string item_start_;
  JsonField root_;
  JsonObjectReader reader_;
  JsonCells cells_;
  std::atomic<bool>& met_near_key_;
  const char* text_ = nullptr;
  std::vector<std::string_view> records_;
  Buffer<uint8_t> malformed_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<BlockParser> json_parser(bool is_array, const std::vector<const KeyPath*>& columns, bool exact_names,
                                         std::atomic<bool>& met_near_key) {
  return std::make_unique<JsonParser>(is_array, columns, exact_names, met_near_key);
}

}  // namespace sluice
