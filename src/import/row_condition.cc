#include "import/row_condition.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "expr/lexer.h"
#include "import/pandas_query.h"
#include "import/sql_text.h"

namespace sluice::importing {
namespace {

/// Spark's SQL is ours, but for its text, which may be in double quotes and has escapes.
std::string from_spark(const std::string& sql) {
  if (sql.find('\\') != std::string::npos) fail("a backslash in a Spark condition has no counterpart");
  const std::vector<Token> tokens = tokenise(sql);
  std::string ours;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const size_t start = tokens[i].offset;
    ours += sql[start] == '"' ? sql_text(tokens[i].text) + " " : sql.substr(start, tokens[i + 1].offset - start);
  }
  return sql_fragment(ours);
}

/// `col("age") >= 18`, which only the SQL and Spark backends read.
std::string from_own_language(const std::string& text) {
  static const RE2 filled(R"re(\s*col\("([^"]+)"\)\s*\.(?i:notnull)\(\)\s*)re");
  static const RE2 compared(R"re(\s*col\("([^"]+)"\)\s*(==|!=|<=|>=|<|>)\s*(.*?)\s*)re");
  static const RE2 number(R"([-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)");
  static const RE2 quoted(R"(['"]([^'"]*)['"])");
  static const RE2 date(R"(date\(['"]([^'"]*)['"]\))");
  std::string column;
  std::string sign;
  std::string value;
  if (RE2::FullMatch(text, filled, &column)) return sql_name(column) + " IS NOT NULL";
  if (RE2::FullMatch(text, compared, &column, &sign, &value)) {
    const std::string start = format("{} {} ", sql_name(column), sign == "==" ? "=" : sign);
    std::string inner;
    if (RE2::FullMatch(value, number)) return start + value;
    if (RE2::FullMatch(value, quoted, &inner)) return start + sql_text(inner);
    if (RE2::FullMatch(value, date, &inner)) return start + "DATE " + sql_text(inner);
  }
  fail("the row condition {} cannot be read", quote(text));
}

std::string from_text(const std::string& text, const std::string& parser) {
  if (parser == "pandas") return from_pandas_query(text);
  if (parser == "spark") return from_spark(text);
  if (parser == "great_expectations" || parser == "great_expectations__experimental__") return from_own_language(text);
  fail("`condition_parser` must be pandas, spark or great_expectations, not {}", quote(parser));
}

std::string column_of(const Node& condition, Ledger& ledger) {
  const Node& column = ledger.required(condition, "column");
  return sql_name(column.is_map() ? ledger.name_of(column) : column.as_text());
}

std::string from_comparison(const Node& condition, Ledger& ledger) {
  const std::string sign =
      chosen(ledger.required(condition, "operator"), {"in", "not_in", "==", "!=", "<", "<=", ">", ">="});
  const Node& parameter = ledger.required(condition, "parameter");
  if (sign != "in" && sign != "not_in") {
    const std::string value = sql_value(parameter);
    return pandas_comparison(column_of(condition, ledger), sign, value);
  }
  if (std::ranges::any_of(parameter.children, &Node::is_null)) fail("null cannot be compared with");
  const std::string test = Values::of(parameter).hold(column_of(condition, ledger));
  return sign == "in" ? test : sql_not_true(test);
}

}  // namespace

std::string filter_of(const Node& condition, const std::string& parser, Ledger& ledger) {
  if (!condition.is_map()) return condition.as_text().empty() ? "" : from_text(condition.text, parser);
  const std::string& type = ledger.required(condition, "type").as_text();
  if (type == "comparison") return from_comparison(condition, ledger);
  if (type == "nullity") {
    const bool is_null = ledger.required(condition, "is_null").as_boolean();
    return column_of(condition, ledger) + (is_null ? " IS NULL" : " IS NOT NULL");
  }
  if (type == "pass_through")
    return from_text(ledger.required(condition, "pass_through_filter").as_text(), parser.empty() ? "pandas" : parser);
  if (type != "and" && type != "or") fail("a row condition of type {} has no counterpart", quote(type));
  Texts parts;
  for (const Node& part : ledger.items(condition, "conditions")) parts.push_back(filter_of(part, parser, ledger));
  return sql_join(parts, upper(type));
}

}  // namespace sluice::importing
