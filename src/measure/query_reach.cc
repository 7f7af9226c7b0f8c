#include "measure/query_reach.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// `*`, `t.*`, or `TABLE t`.
bool selects_all(const TokenPlace& token) {
  if (token().is("table")) return token.may_be_keyword();
  return token().is("*") &&
         (token(-1).is_any_of({".", "select", "distinct", "all", ","}) || token(1).is_any_of({"from", ","}));
}

bool uses_all_that_it_selects(const std::vector<QueryToken>& tokens) {
  const bool compares_rows = std::ranges::any_of(tokens, [](const QueryToken& token) {
    return token.is_any_of({"distinct", "union", "except", "intersect", "group", "limit", "fetch"});
  });
  int depth = 0;
  for (TokenPlace token{tokens, 0}; token.at < tokens.size(); ++token.at) {
    if (token().is("(")) ++depth;
    if (token().is(")")) --depth;
    const bool only_asks_for_rows = token(-3).is("exists") && token(-1).is("select");
    if (selects_all(token) && (compares_rows || (depth > 0 && !only_asks_for_rows))) return true;
  }
  return false;
}

/// As in `GROUP BY t`, or by new names for its columns.
bool uses_whole_rows(const std::vector<QueryToken>& tokens, const std::vector<size_t>& tables) {
  std::set<size_t> declarations;
  std::set<std::string> names;
  for (const size_t position : tables) {
    const TokenPlace table{tokens, position};
    const ptrdiff_t alias = distance_to_alias(table);
    if (table(alias + 1).is("(")) return true;
    declarations.insert({position, position + alias});
    names.insert(lower(table(alias).text));
  }
  for (TokenPlace token{tokens, 0}; token.at < tokens.size(); ++token.at) {
    const bool stands_alone = token().is_name() && !token(1).is(".") && token.may_be_keyword();
    if (stands_alone && !declarations.contains(token.at) && names.contains(lower(token().text))) return true;
  }
  return false;
}

}  // namespace

void refuse_hidden_reads(const std::vector<QueryToken>& tokens) {
  static const RE2 reader(
      R"((?:query|table|cursor|schema|database)_to_xml\w*|pg_(?:read_\w*file|stat_file|ls_\w+|file_\w+)|dblink\w*|)"
      R"(lo_(?:get|put|open|import|export|creat|create|unlink|from_bytea)|loread|lowrite|ts_stat|ts_rewrite|)"
      R"(crosstab\d?|connectby|xpath_table|identifier|java_method|(?:try_)?reflect)");
  for (TokenPlace token{tokens, 0}; token.at < tokens.size(); ++token.at) {
    if (token().is_name() && token(1).is("(") && RE2::FullMatch(lower(token().text), reader))
      fail("the query can read only the suite's tables, so it cannot use {}", lower(token().text));
  }
}

bool may_use_unnamed_columns(const std::vector<QueryToken>& tokens, const std::vector<size_t>& tables) {
  return std::ranges::any_of(tokens, [](const QueryToken& token) { return token.is("natural"); }) ||
         uses_all_that_it_selects(tokens) || uses_whole_rows(tokens, tables);
}

ptrdiff_t distance_to_alias(const TokenPlace& table) {
  if (table(1).is("as")) return 2;
  const bool is_keyword =
      table(1).is_any_of({"where",   "group",  "having",    "order", "limit", "offset", "fetch", "window", "qualify",
                          "union",   "except", "intersect", "join",  "inner", "left",   "right", "full",   "cross",
                          "natural", "anti",   "semi",      "asof",  "on",    "using",  "select"});
  return table(1).is_name() && !is_keyword ? 1 : 0;
}

}  // namespace sluice
