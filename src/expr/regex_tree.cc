#include "expr/regex_tree.h"

#include <re2/re2.h>

#include "base/limits.h"

namespace sluice {
namespace {

class RegexParser {
 public:
  explicit RegexParser(std::string_view pattern) : rest_(pattern) {}

  std::optional<Regex> whole() {
    static const RE2 leading_flags(R"((\(\?[is]+\)))");
    Regex regex;
    RE2::Consume(&rest_, leading_flags, &regex.flags);
    regex.tree = choice(0);
    if (!understood_ || !rest_.empty()) return std::nullopt;
    return regex;
  }

 private:
  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  RegexTree choice(int depth) {
    RegexTree tree{RegexTree::Type::Choice};
    understood_ &= depth < kMaxNesting;
    do {
      RegexTree sequence;
      while (understood_ && !rest_.empty() && rest_[0] != '|' && rest_[0] != ')')
        sequence.parts.push_back(repeated(unit(depth)));
      tree.parts.push_back(std::move(sequence));
    } while (take("|"));
    return tree;
  }

  RegexTree unit(int depth) {
    static const RE2 atom(
        R"((\[\^?\]?(?:\[:\^?[a-z]+:\]|\\[^Q]|[^\]\\\[]|\[[^:\]\\\[])*\]|\\[[:punct:] dDsSwWtnrfv]|\\x[[:xdigit:]]{2}|\\x\{[[:xdigit:]]+\}|[^\\\[{*+?]))");
    if (take("^") || take("\\A")) return {RegexTree::Type::Begin};
    if (take("$") || take("\\z")) return {RegexTree::Type::End};
    if (take("(?:") || take("(")) {
      RegexTree group = choice(depth + 1);
      if (!take(")")) understood_ = false;
      return group;
    }
    RegexTree tree{RegexTree::Type::Atom};
    const bool is_atom = RE2::Consume(&rest_, atom, &tree.atom);
    understood_ &= is_atom && tree.atom != "[]" && tree.atom != "[^]";
    return tree;
  }

  RegexTree repeated(RegexTree part) {
    static const RE2 counts(R"(\{(0|[1-9]\d{0,3})(,?)(0|[1-9]\d{0,3}|)\})");
    RegexTree tree{RegexTree::Type::Repeat};
    std::string comma;
    std::string most;
    tree.most = RegexTree::kUnbounded;
    if (take("+")) {
      tree.least = 1;
    } else if (take("?")) {
      tree.most = 1;
    } else if (RE2::Consume(&rest_, counts, &tree.least, &comma, &most)) {
      understood_ &= !comma.empty() || most.empty();
      if (comma.empty()) tree.most = tree.least;
      if (!most.empty()) tree.most = std::stoi(most);
    } else if (!take("*")) {
      return part;
    }
    take("?");  // Laziness changes what is captured, not whether there is a match.
    tree.parts.push_back(std::move(part));
    return tree;
  }

  std::string_view rest_;
  bool understood_ = true;
};

}  // namespace

std::optional<Regex> parse_regex(std::string_view pattern) { return RegexParser(pattern).whole(); }

}  // namespace sluice
