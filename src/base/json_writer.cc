#include "base/json_writer.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "sluice/result.h"

namespace sluice {
namespace {

bool needs_escape(char c) { return static_cast<unsigned char>(c) < 0x20 || c == '"' || c == '\\' || c == 0x7F; }

std::string escape_of(char c) {
  if (c == '"' || c == '\\') return {'\\', c};
  if (c == '\n') return "\\n";
  if (c == '\t') return "\\t";
  return format("\\u{:04x}", static_cast<int>(c));
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const size_t plain = std::ranges::find_if(text, needs_escape) - text.begin();
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    out += escape_of(text[plain]);
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

JsonWriter& JsonWriter::begin_object(Layout layout) {
  begin_value();
  text_ += '{';
  open_.push_back({.layout = layout, .is_object = true});
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  SLUICE_ASSERT(!open_.empty() && open_.back().is_object && !follows_key_);
  end_container('}');
  return *this;
}

JsonWriter& JsonWriter::begin_array(Layout layout) {
  begin_value();
  text_ += '[';
  open_.push_back({.layout = layout, .is_object = false});
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  SLUICE_ASSERT(!open_.empty() && !open_.back().is_object);
  end_container(']');
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  SLUICE_ASSERT(!open_.empty() && open_.back().is_object && !follows_key_);
  begin_item();
  append_json_string(text_, name);
  text_ += ':';
  if (open_.back().layout != Layout::Compact) text_ += ' ';
  follows_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::null() { return raw("null"); }

JsonWriter& JsonWriter::boolean(bool truth) { return raw(truth ? "true" : "false"); }

JsonWriter& JsonWriter::number(int64_t number) { return raw(std::to_string(number)); }

JsonWriter& JsonWriter::number(uint64_t number) { return raw(std::to_string(number)); }

JsonWriter& JsonWriter::string(std::string_view text) {
  begin_value();
  append_json_string(text_, text);
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  begin_value();
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::cell(const Cell& cell) {
  switch (cell.kind) {
    case Cell::Kind::Missing:
      return null();
    case Cell::Kind::Masked:
    case Cell::Kind::Text:
      return string(cell.text);
    case Cell::Kind::Number:
    case Cell::Kind::Boolean:
    case Cell::Kind::Json:
      return raw(cell.text);
  }
  unreachable();
}

JsonWriter& JsonWriter::end_line() {
  SLUICE_ASSERT(open_.empty());
  text_ += '\n';
  return *this;
}

std::string JsonWriter::take() {
  SLUICE_ASSERT(open_.empty());
  return std::exchange(text_, {});
}

void JsonWriter::begin_item() {
  Container& container = open_.back();
  if (!container.is_empty) {
    text_ += ',';
    if (container.layout == Layout::Spaced) text_ += ' ';
  }
  if (container.layout == Layout::Lines) break_line();
  container.is_empty = false;
}

void JsonWriter::begin_value() {
  if (follows_key_) {
    follows_key_ = false;
  } else if (!open_.empty()) {
    SLUICE_ASSERT(!open_.back().is_object);
    begin_item();
  }
}

void JsonWriter::end_container(char bracket) {
  const Container container = open_.back();
  open_.pop_back();
  if (container.layout == Layout::Lines && !container.is_empty) break_line();
  text_ += bracket;
}

void JsonWriter::break_line() {
  text_ += '\n';
  text_.append(2 * open_.size(), ' ');
}

}  // namespace sluice
