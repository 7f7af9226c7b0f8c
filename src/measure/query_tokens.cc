#include "measure/query_tokens.h"

#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

bool is_in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

class QueryLexer {
 public:
  explicit QueryLexer(std::string_view sql) : sql_(sql) {}

  std::vector<QueryToken> tokens() && {
    while (at_ < sql_.size()) {
      if (!skip_gap()) read_token();
    }
    return std::move(tokens_);
  }

 private:
  using enum QueryToken::Type;

  [[nodiscard]] std::string_view rest() const { return sql_.substr(at_); }

  /// White space or a comment.
  bool skip_gap() {
    if (std::isspace(static_cast<unsigned char>(sql_[at_])) != 0) {
      ++at_;
    } else if (rest().starts_with("--")) {
      at_ = std::min(sql_.find('\n', at_), sql_.size());
    } else if (rest().starts_with("/*")) {
      const size_t end = sql_.find("*/", at_ + 2);
      if (end == std::string_view::npos) fail("the query has a comment that is not closed");
      if (sql_.find("/*", at_ + 2) < end)
        fail("the query has a comment inside a comment, which databases read in two ways");
      at_ = end + 2;
    } else {
      return false;
    }
    return true;
  }

  void read_token() {
    const size_t begin = at_;
    const auto add = [&](QueryToken::Type type, std::string text) {
      tokens_.push_back({type, std::move(text), begin, at_});
    };
    const char first = sql_[at_];
    if (rest().starts_with("E'") || rest().starts_with("e'")) {
      ++at_;
      add(Text, read_quoted(true));
    } else if (first == '\'' || first == '"' || first == '`') {
      add(first == '\'' ? Text : QuotedName, read_quoted(false));
    } else if (const std::string_view tag = dollar_tag(); !tag.empty()) {
      add(Text, read_between(tag));
    } else if (is_in_word(first)) {
      while (at_ < sql_.size() && (is_in_word(sql_[at_]) || sql_[at_] == '$')) ++at_;
      add(Word, lower(sql_.substr(begin, at_ - begin)));
    } else {
      ++at_;
      add(Sign, std::string(1, first));
    }
  }

  std::string read_quoted(bool has_escapes) {
    const char mark = sql_[at_];
    std::string text;
    for (++at_; at_ < sql_.size(); ++at_) {
      const bool has_next = at_ + 1 < sql_.size();
      const bool is_doubled = sql_[at_] == mark && has_next && sql_[at_ + 1] == mark;
      if (is_doubled || (has_escapes && has_next && sql_[at_] == '\\')) {
        ++at_;
      } else if (sql_[at_] == mark) {
        ++at_;
        return text;
      }
      text += sql_[at_];
    }
    fail("the query has a quote that is not closed");
  }

  /// `$$` or `$tag$`, if one comes next.
  [[nodiscard]] std::string_view dollar_tag() const {
    if (sql_[at_] != '$') return "";
    size_t end = at_ + 1;
    while (end < sql_.size() && is_in_word(sql_[end])) ++end;
    return end < sql_.size() && sql_[end] == '$' ? sql_.substr(at_, end + 1 - at_) : "";
  }

  std::string read_between(std::string_view tag) {
    const size_t begin = at_ + tag.size();
    const size_t end = sql_.find(tag, begin);
    if (end == std::string_view::npos) fail("the query has a quote that is not closed");
    at_ = end + tag.size();
    return std::string(sql_.substr(begin, end - begin));
  }

  std::string_view sql_;
  size_t at_ = 0;
  std::vector<QueryToken> tokens_;
};

}  // namespace

std::vector<QueryToken> tokens_of_query(std::string_view sql) {
  if (sql.find('\0') != std::string_view::npos || !is_utf8(sql)) fail("the query holds a NUL, or is not UTF-8");
  return QueryLexer(sql).tokens();
}

}  // namespace sluice
