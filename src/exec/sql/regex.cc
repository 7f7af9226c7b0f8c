// Each engine has its own idea of `\w`, `.` and `$`. So every atom is spelled out as the code points that RE2 matches.
#include <re2/re2.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>
#include <vector>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/dialect.h"
#include "expr/regex_tree.h"

namespace sluice {
namespace {

constexpr int32_t kLast = 0x10FFFF;
constexpr int32_t kFirstBeyondAscii = 128;

struct Range {
  int32_t first;
  int32_t last;
};
using Ranges = std::vector<Range>;

/// The code points that an atom spells with `\x`, and those beyond ASCII that stand in it.
std::set<int32_t> named_code_points(const std::string& atom) {
  std::set<int32_t> named;
  for (size_t at = 0; at < atom.size(); ++at) {
    int32_t code = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(&atom[at]), static_cast<int64_t>(atom.size() - at), &code);
    if (size > 1) named.insert(code);
    if (atom.compare(at, 2, "\\x") != 0) continue;
    const bool braced = atom[at + 2] == '{';
    const std::string digits = braced ? atom.substr(at + 3, 8) : atom.substr(at + 2, 2);
    named.insert(static_cast<int32_t>(std::strtol(digits.c_str(), nullptr, 16)));
  }
  return named;
}

/// The code points at which whether the atom matches can change.
std::set<int32_t> turning_points(const std::string& atom, bool ignores_case) {
  const std::set<int32_t> fold_to_ascii = {0x17F, 0x212A};  // To `s` and `k`.
  std::set<int32_t> named = named_code_points(atom);
  named.insert(fold_to_ascii.begin(), fold_to_ascii.end());
  constexpr int32_t kLastWithCase = 0x1E950;
  const bool may_fold_anywhere = ignores_case && named.size() > fold_to_ascii.size();
  const int32_t last_to_try = may_fold_anywhere ? kLastWithCase : kFirstBeyondAscii;
  std::set<int32_t> points;
  for (int32_t code = 1; code <= last_to_try; ++code) points.insert(code);
  for (const int32_t code : named) points.insert({code, code + 1});
  std::erase_if(points, [](int32_t code) {
    const bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code < 1 || code > kLast || is_surrogate;
  });
  return points;
}

bool matches_code_point(const RE2& regex, int32_t code) {
  uint8_t bytes[4];
  const auto size = static_cast<size_t>(utf8proc_encode_char(code, bytes));
  return RE2::FullMatch({reinterpret_cast<const char*>(bytes), size}, regex);
}

/// All code points, by whether an atom matches them.
struct Partition {
  Ranges matched;
  Ranges unmatched;
};

Partition partition_by(const RE2& atom, const std::set<int32_t>& points) {
  Partition partition;
  for (auto point = points.begin(); point != points.end(); ++point) {
    const auto next = std::next(point);
    const int32_t last = next == points.end() ? kLast : *next - 1;
    Ranges& side = matches_code_point(atom, *point) ? partition.matched : partition.unmatched;
    const bool continues_range = !side.empty() && side.back().last + 1 == *point;
    if (continues_range) {
      side.back().last = last;
    } else {
      side.push_back({*point, last});
    }
  }
  return partition;
}

bool is_anchor(const RegexTree& tree) {
  return tree.type == RegexTree::Type::Begin || tree.type == RegexTree::Type::End;
}

class Translator {
 public:
  Translator(std::string flags, bool java) : flags_(std::move(flags)), java_(java) {}

  [[nodiscard]] std::string print(const RegexTree& tree) const {
    std::vector<std::string> parts;
    for (const RegexTree& part : tree.parts) parts.push_back(print(part));
    switch (tree.type) {
      case RegexTree::Type::Atom:
        return print_atom(tree.atom);
      case RegexTree::Type::Begin:
        return "^";
      case RegexTree::Type::End:
        return java_ ? "\\z" : "$";
      case RegexTree::Type::Sequence:
        return join(parts, "");
      case RegexTree::Type::Choice:
        return "(?:" + join(parts, "|") + ")";
      case RegexTree::Type::Repeat:
        return (is_anchor(tree.parts[0]) ? "(?:" + parts[0] + ")" : parts[0]) + quantifier(tree);
    }
    unreachable();
  }

 private:
  [[nodiscard]] std::string quantifier(const RegexTree& tree) const {
    if (!java_ && std::max(tree.least, tree.most) > 255)
      throw Untranslatable{"a pattern that repeats more than 255 times"};
    if (tree.least == tree.most) return format("{{{}}}", tree.least);
    if (tree.most != RegexTree::kUnbounded) return format("{{{},{}}}", tree.least, tree.most);
    if (tree.least == 0) return "*";
    return tree.least == 1 ? "+" : format("{{{},}}", tree.least);
  }

  [[nodiscard]] std::string print_code(int32_t code) const {
    const bool is_plain = code < kFirstBeyondAscii && (std::isalnum(code) != 0 || code == '@' || code == '_');
    if (is_plain) return {static_cast<char>(code)};
    const bool is_punctuation = code > ' ' && code <= '~';
    if (is_punctuation) return {'\\', static_cast<char>(code)};
    if (java_) return format("\\x{{{:x}}}", code);
    return code > 0xFFFF ? format("\\U{:08x}", code) : format("\\u{:04x}", code);
  }

  [[nodiscard]] std::string print_ranges(const Ranges& ranges) const {
    std::string out;
    for (const Range& range : ranges) {
      out += print_code(range.first);
      if (range.last > range.first) out += "-" + print_code(range.last);
    }
    return out;
  }

  [[nodiscard]] std::string print_atom(const std::string& atom) const {
    std::set<int32_t> points = turning_points(atom, flags_.find('i') != std::string::npos);
    // Only Java's texts can hold a zero.
    if (java_) points.insert(0);
    const auto [matched, unmatched] = partition_by(RE2(flags_ + atom, RE2::Quiet), points);
    if (matched.size() == 1 && matched[0].first == matched[0].last) return print_code(matched[0].first);
    const bool negated = matched.empty() || (!unmatched.empty() && matched.back().last == kLast);
    return negated ? "[^" + print_ranges(unmatched) + "]" : "[" + print_ranges(matched) + "]";
  }

  std::string flags_;
  bool java_;
};

}  // namespace

std::string translate_regex(const std::string& pattern, bool whole, Dialect::Regex syntax) {
  if (syntax == Dialect::Regex::Re2) return whole ? "^(?:" + pattern + ")$" : pattern;
  const auto regex = parse_regex(pattern);
  if (!regex) throw Untranslatable{R"(a pattern with \b, \p or flags midway)"};
  RegexTree tree = regex->tree;
  if (whole) tree = {RegexTree::Type::Sequence, "", {{RegexTree::Type::Begin}, regex->tree, {RegexTree::Type::End}}};
  return Translator(regex->flags, syntax == Dialect::Regex::Java).print(tree);
}

}  // namespace sluice
