// The common part of RE2's syntax as a tree, for building a table and for translating to other dialects.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct RegexTree {
  enum class Type { Atom, Begin, End, Sequence, Choice, Repeat };
  static constexpr int kUnbounded = -1;

  Type type = Type::Sequence;
  /// An Atom matches one character. This is its text, which is itself a pattern: what it matches is for RE2 to say.
  std::string atom;
  std::vector<RegexTree> parts;
  int least = 0;
  int most = 0;
};

struct Regex {
  /// A leading `(?i)` or `(?s)`, which applies to every atom.
  std::string flags;
  RegexTree tree;
};

/// For a pattern that RE2 accepts. Empty if it uses more than this tree holds, such as `\b` or flags midway.
std::optional<Regex> parse_regex(std::string_view pattern);

}  // namespace sluice
