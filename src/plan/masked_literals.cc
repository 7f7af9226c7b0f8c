#include "plan/masked_literals.h"

#include <algorithm>
#include <map>

#include "expr/lexer.h"
#include "value/number.h"

namespace sluice {
namespace {

/// Knows which parts of an expression have a value made from a masked field's. A length or a truth tells too little
/// to count.
class Taint {
 public:
  explicit Taint(const Masks& masks) : masks_(masks) {}

  bool of(const Expr& node) {
    if (node.op == Op::Column) return masks_.touches(node.text);
    if (node.op == Op::Length || is_predicate(node.op)) return false;
    if (!known_.contains(&node)) known_[&node] = of_arguments(node);
    return known_[&node];
  }

  bool of_arguments(const Expr& node) {
    return std::ranges::any_of(node.args, [this](const ExprPtr& arg) { return of(*arg); });
  }

 private:
  const Masks& masks_;
  std::map<const Expr*, bool> known_;
};

bool compares(Op op) {
  return is_comparison(op) || is_pattern(op) || op == Op::In || op == Op::NullIf || op == Op::Replace ||
         op == Op::Greatest || op == Op::Least;
}

void add_literals(const Expr& comparison, std::set<std::string>& texts) {
  if (is_pattern(comparison.op)) texts.insert(comparison.text);
  for (const ExprPtr& arg : comparison.args) {
    walk(arg, [&](const Expr& node) {
      if (node.op == Op::Literal && node.value.present()) texts.insert(to_text(node.literal()));
    });
  }
}

}  // namespace

MaskedLiterals::MaskedLiterals(const Check& check, const Masks& masks, const ColumnIndex* columns) {
  if (masks.empty()) return;
  in_filter_ = collect(check.filter, masks, columns);
  // A rule such as `format` compares with literals of its own, which are no secret.
  if (check.rule->scope == Rule::Scope::Row && check.claim.quoted.empty()) return;
  for (const Measure& measure : check.claim.measures) {
    const bool found_any = collect(measure.value(), masks, columns);
    if (found_any) in_claim_ = true;
  }
}

MaskedLiterals::MaskedLiterals(const ToFilter& to_filter, const Masks& masks, const ColumnIndex* columns) {
  if (!masks.empty()) in_to_filter_ = collect(to_filter.condition, masks, columns);
}

bool MaskedLiterals::collect(const ExprPtr& expr, const Masks& masks, const ColumnIndex* columns) {
  Taint taint(masks);
  std::set<std::string> found;
  walk(expr, [&](const Expr& node) {
    if (!compares(node.op)) return;
    const bool is_tainted = taint.of_arguments(node);
    add_literals(node, is_tainted ? found : harmless_);
    if (!is_tainted) return;
    for (const ExprPtr& arg : node.args) {
      const bool is_no_column = arg->op == Op::Column && columns != nullptr && columns->matching(arg->text).empty();
      if (!is_no_column || masks.touches(arg->text)) continue;
      found.insert(arg->text);
      misquoted_.insert(arg->text);
    }
  });
  hidden_.insert(found.begin(), found.end());
  return !found.empty();
}

bool MaskedLiterals::hides(const Token& token) const {
  if (token.type == Token::Type::Word) {
    const std::string word = lower(token.text);
    return (word == "true" || word == "false") && hidden_.contains(word);
  }
  const bool is_number = token.type == Token::Type::Number;
  if (!is_number && token.type != Token::Type::String) return false;
  const std::string value = is_number ? to_text(parse_number(token.text)) : token.text;
  // The parser respells some literals, so only those known to be harmless are shown.
  return !harmless_.contains(value) || hidden_.contains(value);
}

std::string MaskedLiterals::hide_in_expression(const std::string& text) const {
  // Such a literal may be any number of tokens.
  if (!misquoted_.empty()) return std::string(kMasked);
  const std::vector<Token> tokens = tokenise(text);
  std::string shown;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const std::string_view typed = std::string_view(text).substr(token.offset, tokens[i + 1].offset - token.offset);
    if (!hides(token)) {
      shown += typed;
      continue;
    }
    shown += kMasked;
    if (trim_unicode(typed).size() < typed.size()) shown += ' ';
  }
  return shown;
}

void MaskedLiterals::hide_in(Check& check) const {
  for (const std::string& literal : misquoted_) {
    std::ranges::replace(check.claim.fields, literal, std::string(kMasked));
    replace_all(check.name, ", " + literal, format(", {}", kMasked));
    replace_all(check.name, "(" + literal, format("({}", kMasked));
  }
  if (in_filter_) check.filter_text = hide_in_expression(check.filter_text);
  if (in_to_filter_) set_to_filter_text(check, hide_in_expression(to_filter_text(check)));
  if (!in_claim_) return;
  // From the end, since the field's name comes first and may hold the same text.
  std::string& message = check.claim.message;
  size_t end = message.size();
  for (auto quoted = check.claim.quoted.rbegin(); quoted != check.claim.quoted.rend(); ++quoted) {
    const size_t at = std::string_view(message).substr(0, end).rfind(quoted->text);
    // `between` says a value only once if both bounds are that value.
    const bool is_in_name = !quoted->is_expression && at < check.claim.fields[0].size();
    if (at == std::string::npos || is_in_name) continue;
    message.replace(at, quoted->text.size(), quoted->is_expression ? hide_in_expression(quoted->text) : kMasked);
    end = at;
  }
}

std::string MaskedLiterals::hide_in_error(std::string error) const {
  for (const std::string& literal : hidden_) {
    replace_all(error, quote(literal), kMasked);
    if (!literal.empty()) replace_all(error, " " + literal, format(" {}", kMasked));
  }
  return error;
}

}  // namespace sluice
