#include "suite/sql_builder.h"

#include <cctype>

#include "base/assert.h"
#include "base/text.h"

namespace sluice {
namespace {

bool is_in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

/// `$$` or `$tag$` if the text starts with one.
std::string_view dollar_tag(std::string_view text) {
  if (!text.starts_with('$')) return "";
  size_t end = 1;
  while (end < text.size() && is_in_word(text[end])) ++end;
  const bool is_closed = end < text.size() && text[end] == '$';
  const bool is_parameter = end > 1 && is_digit(text[1]);
  return is_closed && !is_parameter ? text.substr(0, end + 1) : "";
}

bool starts_comment(char first, char second) {
  return (first == '-' && second == '-') || (first == '/' && second == '*');
}

}  // namespace

size_t SqlBuilder::read_code(std::string_view rest) {
  if (rest.starts_with("--") || (rest.starts_with("/*") && reader_ != SqlReader::Sluice)) {
    place_ = rest[0] == '-' ? Place::LineComment : Place::BlockComment;
    comment_depth_ = 1;
    return 2;
  }
  const bool inside_word = read_ > 0 && (is_in_word(text_[read_ - 1]) || text_[read_ - 1] == '$');
  const bool may_be_postgres = reader_ == SqlReader::Postgres || reader_ == SqlReader::Unknown;
  if (reader_ == SqlReader::Sqlite && rest[0] == '[') {
    place_ = Place::Bracketed;
    closer_ = "]";
    return 1;
  }
  if (reader_ == SqlReader::Postgres && !inside_word && (rest.starts_with("E'") || rest.starts_with("e'"))) {
    place_ = Place::EscapedText;
    closer_ = "'";
    return 2;
  }
  if (const std::string_view tag = dollar_tag(rest); may_be_postgres && !inside_word && !tag.empty()) {
    place_ = Place::DollarText;
    closer_ = tag;
    return tag.size();
  }
  if (rest[0] == '\'' || rest[0] == '"' || rest[0] == '`') {
    place_ = Place::Quoted;
    closer_ = rest[0];
  }
  return 1;
}

size_t SqlBuilder::read_quoted(std::string_view rest) {
  const bool starts_escape = rest.size() > 1 && (rest[0] == '\\' || rest.starts_with("''"));
  if (place_ == Place::EscapedText && starts_escape) return 2;
  if (!rest.starts_with(closer_)) return 1;
  // A doubled quote closes the stretch and opens it again, which comes to the same.
  place_ = Place::Code;
  return closer_.size();
}

size_t SqlBuilder::read_comment(std::string_view rest) {
  if (place_ == Place::LineComment) {
    if (rest[0] == '\n') place_ = Place::Code;
    return 1;
  }
  if (rest.starts_with("/*") && reader_ == SqlReader::Postgres) {
    ++comment_depth_;
    return 2;
  }
  if (!rest.starts_with("*/")) return 1;
  --comment_depth_;
  if (comment_depth_ == 0) place_ = Place::Code;
  return 2;
}

size_t SqlBuilder::read_next(std::string_view rest) {
  switch (place_) {
    case Place::Code:
      return read_code(rest);
    case Place::Quoted:
    case Place::EscapedText:
    case Place::DollarText:
    case Place::Bracketed:
      return read_quoted(rest);
    case Place::LineComment:
    case Place::BlockComment:
      return read_comment(rest);
  }
  unreachable();
}

void SqlBuilder::add_written(std::string_view text) {
  // A value's last sign must not make a comment with what follows it, nor its first with what went before.
  if (place_ == Place::Code && !text.empty() && !text_.empty() && starts_comment(text_.back(), text[0])) text_ += ' ';
  text_ += text;
  while (read_ < text_.size()) read_ += read_next(std::string_view(text_).substr(read_));
}

bool SqlBuilder::add_as_code(std::string_view value) {
  add_written(value);
  return place_ == Place::Code;
}

bool SqlBuilder::add_in_quotes(std::string_view value) {
  if (place_ == Place::DollarText || place_ == Place::Bracketed) {
    // Nothing can be escaped here.
    const char ends_it = closer_.back();
    add_written(value);
    return value.find(ends_it) == std::string_view::npos;
  }
  const bool has_backslash = value.find('\\') != std::string_view::npos || text_.find("\\" + closer_) != text_.npos;
  if (place_ == Place::Quoted && reader_ == SqlReader::Unknown && has_backslash) return false;
  std::string escaped;
  for (const char c : value) {
    const bool is_special = c == closer_[0] || (place_ == Place::EscapedText && c == '\\');
    escaped.append(is_special ? 2 : 1, c);
  }
  add_written(escaped);
  return true;
}

bool SqlBuilder::add_value(std::string_view value) {
  SLUICE_ASSERT(!in_comment());
  if (place_ == Place::Code) return add_as_code(value);
  return add_in_quotes(value);
}

}  // namespace sluice
