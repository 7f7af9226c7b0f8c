#include "server/editor/spans.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

constexpr std::string_view kWhite = " \t\r\n";
constexpr std::string_view kAfterName = " \t\r\n,[]{}";

bool is_white(char c) { return kWhite.find(c) != std::string_view::npos; }

/// What parse_yaml() does for the parser's sake, done so that no byte moves. Only the values differ.
std::string for_parser(std::string_view text) {
  std::string whole(text);
  if (whole.find('\n') == std::string::npos) std::ranges::replace(whole, '\r', '\n');
  replace_all(whole, "\\ud", "\\u0");
  replace_all(whole, "\\uD", "\\u0");
  return whole;
}

class SpanBuilder : public YAML::EventHandler {
 public:
  explicit SpanBuilder(std::string_view text) : text_(text) {}

  Spans finish() && {
    pass_to(text_.size());
    return std::move(spans_);
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // The mark of one that is not spelled is that of whatever comes next.
    if (anchor == YAML::NullAnchor && spelled_null_at(mark.pos) == 0) {
      pass_sign_of_absent_value();
      add(start(cursor_, Span::Style::Absent));
      return;
    }
    Span span = start(mark.pos, Span::Style::Scalar);
    if (anchor != YAML::NullAnchor) pass_name();
    const size_t word = next_token(text_, cursor_);
    if (const size_t size = spelled_null_at(word)) {
      pass_to(word);
      span.begin = word;
      cursor_ += size;
    }
    add(std::move(span));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
    Span span = start(mark.pos, Span::Style::Alias);
    pass_name();
    add(std::move(span));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t /*anchor*/,
                const std::string& value) override {
    Span span = start(mark.pos, Span::Style::Scalar);
    span.begin = pass_properties();
    pass_scalar(value);
    if (expects_key()) open_.back().key_is_merge = value == "<<" && tag == "?";
    add(std::move(span));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(mark, tag != "?" || anchor != YAML::NullAnchor, style, '[');
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(mark, tag != "?" || anchor != YAML::NullAnchor, style, '{');
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Span span;
    bool is_map = false;
    /// Set between a key and its value.
    std::optional<size_t> key_start;
    bool key_is_merge = false;
  };

  [[nodiscard]] char at(size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  [[nodiscard]] bool expects_value() const { return !open_.empty() && open_.back().key_start; }
  [[nodiscard]] bool expects_key() const { return !open_.empty() && open_.back().is_map && !expects_value(); }
  [[nodiscard]] bool expects_dash() const {
    return !open_.empty() && !open_.back().is_map && open_.back().span.style == Span::Style::Block;
  }

  /// The size of the word, or 0 if none is there or it only starts the next key.
  [[nodiscard]] size_t spelled_null_at(size_t position) const {
    if (position < cursor_ || position >= text_.size()) return 0;
    for (const std::string_view word : {"null", "Null", "NULL", "~"}) {
      if (!text_.substr(position).starts_with(word)) continue;
      const char next = at(text_.find_first_not_of(" \t", position + word.size()));
      const bool ends_here = next == '\0' || std::string_view("\r\n#,]}").find(next) != std::string_view::npos;
      if (ends_here || expects_key()) return word.size();
    }
    return 0;
  }

  /// Over what lies between tokens that the parser reports: signs, white space and comments.
  void pass_to(size_t position) {
    while (cursor_ < std::min(position, text_.size())) {
      const char sign = text_[cursor_];
      if (sign == '-') last_dash_ = cursor_;
      if (sign == ':') last_colon_ = cursor_;
      if (sign == '#') spans_.comments.push_back({cursor_, line_end(text_, cursor_)});
      cursor_ = sign == '#' ? spans_.comments.back().end : cursor_ + 1;
    }
  }

  void pass_sign_of_absent_value() {
    const size_t next = next_token(text_, cursor_);
    if ((expects_value() && at(next) == ':') || (expects_dash() && at(next) == '-')) pass_to(next + 1);
  }

  /// An alias, an anchor or a tag.
  void pass_name() { cursor_ = std::min(text_.find_first_of(kAfterName, cursor_), text_.size()); }

  size_t pass_properties() {
    while (at(cursor_) == '&' || at(cursor_) == '!') {
      pass_name();
      pass_to(next_token(text_, cursor_));
    }
    return cursor_;
  }

  void pass_scalar(const std::string& value) {
    const char first = at(cursor_);
    if (first == '"' || first == '\'') {
      pass_quoted(first);
      return;
    }
    auto marks_left = std::ssize(value) - std::ranges::count_if(value, is_white);
    if (first == '|' || first == '>') {
      cursor_ = std::min(text_.find_first_not_of("+-0123456789", cursor_ + 1), text_.size());
      if (marks_left > 0) pass_to(line_end(text_, cursor_));
    }
    // Without quotes there are no escapes, so the text and the value differ only in their white space.
    for (; marks_left > 0 && cursor_ < text_.size(); ++cursor_) {
      if (!is_white(text_[cursor_])) --marks_left;
    }
  }

  void pass_quoted(char quote_mark) {
    size_t position = cursor_ + 1;
    while (position < text_.size()) {
      const bool is_escape = quote_mark == '"' ? at(position) == '\\' : text_.substr(position).starts_with("''");
      if (!is_escape && at(position) == quote_mark) break;
      position += is_escape ? 2 : 1;
    }
    cursor_ = std::min(position + 1, text_.size());
  }

  Span start(size_t position, Span::Style style) {
    pass_to(position);
    Span span{.style = style, .lead = cursor_, .begin = cursor_, .has_dash = expects_dash()};
    if (span.has_dash) span.lead = last_dash_;
    if (expects_value()) {
      span.lead = open_.back().key_start.value_or(0);
      span.after_colon = std::min(std::max(last_colon_ + 1, span.lead), cursor_);
    }
    return span;
  }

  void open(const YAML::Mark& mark, bool has_properties, YAML::EmitterStyle::value style, char bracket) {
    Span span = start(mark.pos, Span::Style::Block);
    if (has_properties) span.begin = pass_properties();
    if (style == YAML::EmitterStyle::Flow) span.style = at(cursor_) == bracket ? Span::Style::Flow : Span::Style::Pair;
    if (span.style == Span::Style::Flow) ++cursor_;
    open_.push_back({.span = std::move(span), .is_map = bracket == '{'});
  }

  void close() {
    Span span = std::move(open_.back().span);
    open_.pop_back();
    if (span.style == Span::Style::Flow) {
      size_t bracket = next_token(text_, cursor_);
      while (at(bracket) == ',') bracket = next_token(text_, bracket + 1);
      pass_to(bracket + 1);
    }
    add(std::move(span));
  }

  /// It ends at the cursor.
  void add(Span span) {
    span.end = cursor_;
    if (open_.empty()) {
      spans_.root = std::move(span);
      return;
    }
    Open& parent = open_.back();
    if (expects_key()) {
      parent.key_start = span.lead;
      return;
    }
    parent.key_start.reset();
    if (std::exchange(parent.key_is_merge, false)) {
      parent.span.has_merge = true;
    } else {
      parent.span.children.push_back(std::move(span));
    }
  }

  std::string_view text_;
  /// Just after the last thing that has been reported.
  size_t cursor_ = 0;
  size_t last_dash_ = 0;
  size_t last_colon_ = 0;
  std::vector<Open> open_;
  Spans spans_;
};

}  // namespace

Spans spans_of(std::string_view text) {
  return guarded("invalid YAML", [&] {
    std::istringstream stream(for_parser(text));
    SpanBuilder builder(text);
    YAML::Parser(stream).HandleNextDocument(builder);
    return std::move(builder).finish();
  });
}

size_t line_start(std::string_view text, size_t position) {
  const size_t line_break = text.substr(0, position).find_last_of("\r\n");
  return line_break == std::string_view::npos ? 0 : line_break + 1;
}

size_t line_end(std::string_view text, size_t position) {
  return std::min(text.find_first_of("\r\n", position), text.size());
}

size_t next_token(std::string_view text, size_t position) {
  while (position < text.size() && (is_white(text[position]) || text[position] == '#'))
    position = text[position] == '#' ? line_end(text, position) : position + 1;
  return position;
}

}  // namespace sluice::server
