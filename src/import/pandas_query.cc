#include "import/pandas_query.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "expr/lexer.h"
#include "import/sql_text.h"

namespace sluice::importing {
namespace {

/// The language has no null: what SQL leaves null is false, and so its opposite is true.
class PandasQuery {
 public:
  explicit PandasQuery(std::string_view text) : whole_(text), rest_(text) {}

  std::string sql() {
    std::string condition = disjunction();
    if (!trim_unicode(rest_).empty()) refuse();
    return condition;
  }

 private:
  static constexpr int kDeepest = kMaxNesting / 4;
  static constexpr size_t kLongestChain = 3;

  [[noreturn]] void refuse() const {
    fail_syntax(whole_, whole_.size() - rest_.size(), "the row condition has no counterpart");
  }

  /// Takes a match of `pattern` from the start, and gives its first group.
  bool take(const RE2& pattern, std::string& group) {
    skip_space();
    return RE2::Consume(&rest_, pattern, &group);
  }
  bool take(std::string_view token) {
    static const RE2 runs_on(R"([\pL\pN_]{2})");
    skip_space();
    if (!rest_.starts_with(token)) return false;
    const std::string_view last_and_next = first_code_points(rest_.substr(token.size() - 1), 2);
    if (RE2::FullMatch(last_and_next, runs_on)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) refuse();
  }
  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  std::string nested(std::string (PandasQuery::*level)()) {
    ++depth_;
    if (depth_ > kDeepest) fail("the row condition is nested deeper than {}", kDeepest);
    std::string sql = (this->*level)();
    --depth_;
    return sql;
  }

  std::string disjunction() {
    Texts parts = {conjunction()};
    while (take("|") || take("or")) parts.push_back(conjunction());
    return join(parts, " OR ");
  }

  std::string conjunction() {
    Texts parts = {inversion()};
    while (take("&") || take("and")) parts.push_back(inversion());
    return join(parts, " AND ");
  }

  std::string inversion() {
    if (take("not")) return sql_not_true(nested(&PandasQuery::inversion));
    return test();
  }

  std::string test() {
    static const RE2 signs("(==|!=|<=|>=|<|>)");
    std::string left = arithmetic();
    if (take("in")) return membership(left);
    if (take("not")) {
      expect("in");
      return sql_not_true(membership(left));
    }
    Texts chain;
    for (std::string sign; take(signs, sign);) {
      std::string right = arithmetic();
      // The middle of `a < b < c` is written twice, so it must not hold a chain of its own.
      const bool middle_holds_chain = !chain.empty() && left.find(" AND ") != std::string::npos;
      if (chain.size() == kLongestChain || middle_holds_chain) refuse();
      chain.push_back(pandas_comparison(left, sign, right));
      left = std::move(right);
    }
    return chain.empty() ? left : join(chain, " AND ");
  }

  std::string membership(const std::string& subject) {
    const bool square = take("[");
    if (!square) expect("(");
    const std::string_view close = square ? "]" : ")";
    Values values{.is_sql = true};
    while (!take(close)) {
      values.items.push_back(literal());
      if (take(",")) continue;
      expect(close);
      break;
    }
    return values.items.empty() ? "false" : values.hold(subject);
  }

  std::string arithmetic() {
    static const RE2 signs(R"(([-+*/]))");
    std::string sql = term();
    for (std::string sign; take(signs, sign);) sql += format(" {} {}", sign, term());
    return sql;
  }

  std::string term() {
    static const RE2 constant(R"(['"\d.]|-\s*[\d.]|(True|False|None)\b)");
    static const RE2 bare(R"(([\pL_][\pL\pN_]*))");
    static const RE2 backquoted("`([^`]+)`");
    if (take("~")) return "(" + sql_not_true(nested(&PandasQuery::term)) + ")";
    if (take("(")) {
      const std::string inner = nested(&PandasQuery::disjunction);
      expect(")");
      return "(" + inner + ")";
    }
    if (std::string_view ahead = rest_; RE2::Consume(&ahead, constant)) return literal();
    std::string name;
    if (!take(bare, name) && !take(backquoted, name)) refuse();
    if (take(".")) return "(" + method(sql_name(name)) + ")";
    return sql_name(name);
  }

  std::string method(const std::string& column) {
    if (take("isnull()") || take("isna()")) return column + " IS NULL";
    if (take("notnull()") || take("notna()")) return column + " IS NOT NULL";
    std::string sql;
    if (take("isin(")) {
      sql = membership(column);
    } else {
      expect("between(");
      const std::string low = literal();
      expect(",");
      sql = format("{} BETWEEN {} AND {}", column, low, literal());
    }
    expect(")");
    return sql;
  }

  std::string literal() {
    static const RE2 number(R"((-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))");
    static const RE2 single(R"('((?:[^'\\]|\\['"\\])*)')");
    static const RE2 twice(R"re("((?:[^"\\]|\\['"\\])*)")re");
    static const RE2 escape(R"(\\(.))");
    if (take("True")) return "true";
    if (take("False")) return "false";
    std::string text;
    if (take(number, text)) return text;
    if (!take(single, text) && !take(twice, text)) refuse();
    RE2::GlobalReplace(&text, escape, R"(\1)");
    return sql_text(text);
  }

  std::string_view whole_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

std::string from_pandas_query(std::string_view text) { return PandasQuery(text).sql(); }

std::string pandas_comparison(const std::string& left, const std::string& sign, const std::string& right) {
  if (sign == "!=") return sql_not_true(format("{} = {}", left, right));
  return format("{} {} {}", left, sign == "==" ? "=" : sign, right);
}

}  // namespace sluice::importing
