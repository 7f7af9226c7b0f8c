// Splits SQL into tokens, by the rules on which the databases agree.
#pragma once

#include <cstddef>
#include <cstdint>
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
};

/// Leaves out comments. Throws Error if one of those, or a quote, is not closed.
std::vector<QueryToken> tokens_of_query(std::string_view sql);

}  // namespace sluice
