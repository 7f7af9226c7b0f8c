// Splits SQL into tokens, by the rules on which the databases agree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct QueryToken {
  enum class Type : uint8_t { Word, QuotedName, Text, Sign };

  Type type;
  /// Without its quotes. A Word, which may be a number, is in lower case.
  std::string text;
  size_t begin;
  size_t end;

  [[nodiscard]] bool is_name() const { return type == Type::Word || type == Type::QuotedName; }
  /// Whether it is this keyword or sign.
  [[nodiscard]] bool is(std::string_view what) const {
    return (type == Type::Word || type == Type::Sign) && text == what;
  }
  [[nodiscard]] bool is_any_of(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
  }
};

/// A place among tokens.
struct TokenPlace {
  const std::vector<QueryToken>& tokens;
  size_t at;

  /// Counted from here. Past either end there are only blanks.
  const QueryToken& operator()(ptrdiff_t ahead = 0) const {
    static const QueryToken blank{QueryToken::Type::Sign, " ", 0, 0};
    const size_t position = at + ahead;
    return position < tokens.size() ? tokens[position] : blank;
  }
  /// After these, any word is a name.
  [[nodiscard]] bool may_be_keyword() const { return !(*this)(-1).is_any_of({".", "as"}); }
};

/// Leaves out comments. Throws Error if one of those, or a quote, is not closed.
std::vector<QueryToken> tokens_of_query(std::string_view sql);

}  // namespace sluice
