#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct Token {
  enum class Type { End, Word, QuotedName, String, Number, Symbol };
  Type type = Type::End;
  /// Without its quotes.
  std::string text;
  size_t offset = 0;
};

/// The tokens of a SQL expression, and then an End.
std::vector<Token> tokenise(std::string_view sql);

/// Throws the Error for a fault at `offset` in `sql`.
[[noreturn]] void fail_syntax(std::string_view sql, size_t offset, std::string_view problem);

}  // namespace sluice
