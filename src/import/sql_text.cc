#include "import/sql_text.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "expr/expr.h"
#include "value/number.h"

namespace sluice::importing {
namespace {

std::string enclosed(std::string_view text, char mark) {
  std::string out(1, mark);
  for (const char c : text) out.append(c == mark ? 2 : 1, c);
  return out + mark;
}

bool is_bare_name(std::string_view name) {
  try {
    const ExprPtr expr = parse_expression(name);
    return expr->op == Op::Column && expr->text == name;
  } catch (const Error&) {
    return false;
  }
}

bool is_typed(const Node& scalar) {
  const std::string word = lower(scalar.as_text());
  return !scalar.quoted && (word == "true" || word == "false" || parse_number(word).present());
}

}  // namespace

std::string sql_name(std::string_view name) { return is_bare_name(name) ? std::string(name) : enclosed(name, '"'); }

std::string sql_text(std::string_view text) { return enclosed(text, '\''); }

std::string sql_value(const Node& scalar) {
  if (scalar.is_null()) fail("null cannot be compared with");
  return is_typed(scalar) ? scalar.text : sql_text(scalar.text);
}

std::string sql_fragment(std::string_view sql) {
  parse_expression(sql);
  // A comment on its last line would swallow whatever is put after it.
  return std::string(trim_unicode(sql)) + (sql.find("--") != std::string_view::npos ? "\n" : "");
}

std::string sql_join(const Texts& conditions, std::string_view word) {
  if (conditions.empty()) fail("a list that needs an entry is empty");
  return conditions.size() == 1 ? conditions[0] : "(" + join(conditions, format(") {} (", word)) + ")";
}

std::string sql_not_true(std::string_view condition) { return format("({}) IS NOT TRUE", condition); }

Values Values::of(const Node& list) {
  if (!list.is_list()) fail("`{}` must be a list", list.key);
  Values values{.is_sql = true};
  for (const Node& item : list.children) {
    if (item.is_null()) continue;
    values.items.push_back(item.as_text());
    values.is_sql = values.is_sql && is_typed(item);
  }
  return values;
}

std::string Values::hold(const std::string& subject) const {
  if (items.empty()) return format("{0} <> {0}", subject);
  Texts literals = items;
  if (!is_sql) std::ranges::transform(items, literals.begin(), sql_text);
  return format("{} IN ({})", subject, join(literals, ", "));
}

}  // namespace sluice::importing
