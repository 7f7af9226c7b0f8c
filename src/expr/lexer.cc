#include "expr/lexer.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  explicit Lexer(std::string_view sql) : sql_(sql) {}

  Token next() {
    skip_space_and_comments();
    start_ = at_;
    const char c = peek();
    if (at_ == sql_.size()) return token(Token::Type::End);
    if (c == '\'') return quoted(Token::Type::String);
    if (c == '"' || c == '`') return quoted(Token::Type::QuotedName);
    if (is_digit(c) || (c == '.' && is_digit(peek(1)))) return number();
    if (is_letter(c)) {
      while (is_letter(peek()) || is_digit(peek())) ++at_;
      return token(Token::Type::Word);
    }
    for (const std::string_view symbol :
         {"<=", ">=", "<>", "!=", "==", "||", "::", "=", "<", ">", "+", "-", "*", "/", "%", "(", ")", ",", "."}) {
      if (sql_.substr(at_).starts_with(symbol)) {
        at_ += symbol.size();
        return token(Token::Type::Symbol);
      }
    }
    fail_syntax(sql_, at_, "unexpected " + quote({&c, 1}));
  }

 private:
  [[nodiscard]] char peek(size_t ahead = 0) const { return at_ + ahead < sql_.size() ? sql_[at_ + ahead] : '\0'; }
  [[nodiscard]] Token token(Token::Type type) const {
    return {type, std::string(sql_.substr(start_, at_ - start_)), start_};
  }

  void skip_space_and_comments() {
    for (;;) {
      at_ = std::min(sql_.find_first_not_of(" \t\r\n", at_), sql_.size());
      if (peek() != '-' || peek(1) != '-') return;
      at_ = std::min(sql_.find('\n', at_), sql_.size());
    }
  }

  Token quoted(Token::Type type) {
    const char mark = peek();
    ++at_;
    std::string text;
    while (at_ < sql_.size()) {
      const bool is_doubled_mark = peek() == mark && peek(1) == mark;
      if (peek() == mark && !is_doubled_mark) {
        ++at_;
        return {type, std::move(text), start_};
      }
      text += peek();
      at_ += is_doubled_mark ? 2 : 1;
    }
    fail_syntax(sql_, start_, "this quote is never closed");
  }

  Token number() {
    while (is_digit(peek()) || peek() == '.') ++at_;
    if (peek() == 'e' || peek() == 'E') {
      at_ += peek(1) == '-' || peek(1) == '+' ? 2 : 1;
      while (is_digit(peek())) ++at_;
    }
    if (is_letter(peek())) fail_syntax(sql_, start_, "a name that starts with a digit needs double quotes");
    return token(Token::Type::Number);
  }

  std::string_view sql_;
  size_t at_ = 0;
  size_t start_ = 0;
};

}  // namespace

std::vector<Token> tokenise(std::string_view sql) {
  Lexer lexer(sql);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().type != Token::Type::End);
  return tokens;
}

void fail_syntax(std::string_view sql, size_t offset, std::string_view problem) {
  const std::string_view shown = first_code_points(sql, 120);
  const std::string place =
      offset < sql.size() ? format("character {}", count_code_points(sql.substr(0, offset)) + 1) : "the end";
  fail("{}, at {} of `{}{}`", problem, place, shown, shown.size() < sql.size() ? "…" : "");
}

}  // namespace sluice
