// Each engine has its own idea of `\w`, `.` and `$`. So every atom is spelled out as the code points that RE2 matches.
#include <re2/re2.h>
#include <utf8proc.h>

#include <array>
#include <cctype>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/dialect.h"
#include "expr/regex_tree.h"

namespace sluice {
namespace {

constexpr int32_t kLast = 0x10FFFF;
using Ranges = std::vector<std::pair<int32_t, int32_t>>;

/// The code points at which whether the atom matches can change.
std::set<int32_t> turning_points(const std::string& atom, bool ignores_case) {
  std::set<int32_t> named = {0x17F, 0x212A};  // They fold to `s` and `k`.
  for (size_t at = 0; at < atom.size(); ++at) {
    int32_t code = 0;
    if (utf8proc_iterate(reinterpret_cast<const uint8_t*>(&atom[at]), static_cast<int64_t>(atom.size() - at), &code) >
        1)
      named.insert(code);
    if (atom.compare(at, 2, "\\x") != 0) continue;
    const bool braced = atom[at + 2] == '{';
    named.insert(
        static_cast<int32_t>(std::strtol(atom.substr(at + (braced ? 3 : 2), braced ? 8 : 2).c_str(), nullptr, 16)));
  }
  std::set<int32_t> points;
  constexpr int32_t kLastWithCase = 0x1E950;
  for (int32_t code = 1; code <= (ignores_case && named.size() > 2 ? kLastWithCase : 128); ++code) points.insert(code);
  for (const int32_t code : named) points.insert({code, code + 1});
  std::erase_if(points, [](int32_t code) { return code < 1 || code > kLast || (code >= 0xD800 && code < 0xE000); });
  return points;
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
      default:
        return (tree.parts[0].type <= RegexTree::Type::End && tree.parts[0].type != RegexTree::Type::Atom
                    ? "(?:" + parts[0] + ")"
                    : parts[0]) +
               quantifier(tree);
    }
  }

 private:
  [[nodiscard]] std::string quantifier(const RegexTree& tree) const {
    if (!java_ && std::max(tree.least, tree.most) > 255)
      throw Untranslatable{"a pattern that repeats more than 255 times"};
    if (tree.most == RegexTree::kUnbounded)
      return tree.least < 2 ? (tree.least == 0 ? "*" : "+") : format("{{{},}}", tree.least);
    return tree.least == tree.most ? format("{{{}}}", tree.least) : format("{{{},{}}}", tree.least, tree.most);
  }

  [[nodiscard]] std::string print_code(int32_t code) const {
    if (code < 128 && (std::isalnum(code) != 0 || code == '@' || code == '_')) return {static_cast<char>(code)};
    if (code < 127 && code > ' ') return {'\\', static_cast<char>(code)};
    return java_ ? format("\\x{{{:x}}}", code) : code > 0xFFFF ? format("\\U{:08x}", code) : format("\\u{:04x}", code);
  }

  [[nodiscard]] std::string print_atom(const std::string& atom) const {
    const RE2 regex(flags_ + atom, RE2::Quiet);
    // Those that do not match, and those that do.
    std::array<Ranges, 2> ranges;
    std::set<int32_t> points = turning_points(atom, flags_.find('i') != std::string::npos);
    if (java_) points.insert(0);
    for (auto point = points.begin(); point != points.end(); ++point) {
      uint8_t bytes[4];
      Ranges& side = ranges[RE2::FullMatch({reinterpret_cast<const char*>(bytes),
                                            static_cast<size_t>(utf8proc_encode_char(*point, bytes))},
                                           regex)
                                ? 1
                                : 0];
      if (side.empty() || side.back().second + 1 != *point) side.emplace_back(*point, 0);
      side.back().second = std::next(point) == points.end() ? kLast : *std::next(point) - 1;
    }
    if (ranges[1].size() == 1 && ranges[1][0].first == ranges[1][0].second) return print_code(ranges[1][0].first);
    const bool negated = ranges[1].empty() || (!ranges[0].empty() && ranges[1].back().second == kLast);
    std::string out = negated ? "[^" : "[";
    for (const auto& [first, last] : ranges[negated ? 0 : 1])
      out += print_code(first) + (last > first ? "-" + print_code(last) : "");
    return out + "]";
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
