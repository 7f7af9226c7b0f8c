#include "measure/query_clocks.h"

#include <algorithm>
#include <optional>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

using Gives = QueryText::Clock::Gives;

bool is_sqlite_time_function(const QueryToken& word) {
  return word.is_any_of({"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"});
}

bool is_type_of_time(const QueryToken& word) {
  return word.is_any_of({"date", "time", "timetz", "timestamp", "timestamptz", "zone"});
}

bool is_called_with_nothing(const TokenPlace& token) { return token(1).is("(") && token(2).is(")"); }

bool is_called_with_one(const TokenPlace& token) {
  if (!token(1).is("(")) return false;
  int depth = 1;
  for (ptrdiff_t ahead = 2; depth > 0 && !token(ahead).is(" "); ++ahead) {
    if (token(ahead).is("(")) ++depth;
    if (token(ahead).is(")")) --depth;
    if (depth == 1 && token(ahead).is(",")) return false;
  }
  return true;
}

std::optional<Gives> given_by_function(std::string_view name) {
  constexpr std::string_view kInstants[] = {"now", "transaction_timestamp", "statement_timestamp", "clock_timestamp",
                                            "get_current_timestamp"};
  if (std::ranges::count(kInstants, name) > 0) return Gives::Instant;
  return name == "today" || name == "curdate" ? std::optional(Gives::Day) : std::nullopt;
}

std::optional<Gives> given_by_word(const TokenPlace& token) {
  const bool is_called = is_called_with_nothing(token);
  if (!is_called && (token(1).is("(") || !token.may_be_keyword())) return std::nullopt;
  if (token().is("current_timestamp")) return Gives::Instant;
  if (token().is("current_date")) return Gives::Day;
  if (!is_called) return std::nullopt;
  return token().type == QueryToken::Type::Word ? given_by_function(token().text) : std::nullopt;
}

bool is_other_word_for_the_present(const TokenPlace& token) {
  if (token().type == QueryToken::Type::QuotedName)
    return is_called_with_nothing(token) && given_by_function(lower(token().text));
  if (token.may_be_keyword() && token().is_any_of({"current_time", "localtime", "localtimestamp"})) return true;
  if (token().is_any_of({"age", "strftime"})) return is_called_with_one(token);
  if (token().is_any_of({"current_timestamp", "ago"}) && token(1).is("(")) return true;
  return is_called_with_nothing(token) &&
         (is_sqlite_time_function(token()) || token().is_any_of({"current_localtime", "current_localtimestamp",
                                                                 "get_current_time", "timeofday", "unix_timestamp"}));
}

/// PostgreSQL reads these as times wherever it needs one. `status = 'today'` is left alone.
bool is_text_for_the_present(const TokenPlace& token, const QueryToken& function) {
  const std::string word = lower(trim(token().text));
  if (word == "subsec" || word == "subsecond") return is_sqlite_time_function(token(-2)) && token(-1).is("(");
  if (word != "now" && word != "today" && word != "tomorrow" && word != "yesterday") return false;
  const bool is_cast = is_type_of_time(token(-1)) || (token(1).is(":") && is_type_of_time(token(3))) ||
                       (token(1).is("as") && function.is("cast") && is_type_of_time(token(2)));
  const bool follows_sign = token(-1).is_any_of({"<", "-", "between", "and"}) ||
                            (token(-1).is(">") && !token(-2).is_any_of({"<", "-", ">"})) ||
                            (token(-1).is("=") && token(-2).is_any_of({"<", ">"}));
  const bool precedes_sign = token(1).is_any_of({">", "-", "between"}) || (token(1).is("<") && !token(2).is(">"));
  return is_cast || follows_sign || precedes_sign || is_type_of_time(function) ||
         function.is_any_of({"age", "least", "greatest"}) || (word == "now" && function.is("coalesce"));
}

[[noreturn]] void refuse() {
  fail(
      "the query asks for the present in a way that does not follow `--now`; use `current_timestamp` or "
      "`current_date`");
}

}  // namespace

std::vector<QueryText::Clock> clocks_in(const std::vector<QueryToken>& tokens) {
  std::vector<QueryText::Clock> clocks;
  // What stands before each bracket that is open.
  std::vector<const QueryToken*> functions = {&TokenPlace{tokens, 0}(-1)};
  for (TokenPlace token{tokens, 0}; token.at < tokens.size(); ++token.at) {
    const auto add = [&](Gives gives, ptrdiff_t last) {
      clocks.push_back({token().begin, token(last).end - token().begin, gives});
    };
    const bool is_text = token().type == QueryToken::Type::Text;
    if (token().is("(")) {
      functions.push_back(&token(-1));
    } else if (token().is(")") && functions.size() > 1) {
      functions.pop_back();
    } else if (is_text && is_sqlite_time_function(*functions.back()) && lower(token().text) == "now") {
      add(Gives::SqliteWord, 0);
    } else if (const std::optional<Gives> gives = given_by_word(token)) {
      if (token(-1).is(".")) refuse();
      add(*gives, is_called_with_nothing(token) ? 2 : 0);
    } else if (is_text ? is_text_for_the_present(token, *functions.back()) : is_other_word_for_the_present(token)) {
      refuse();
    }
  }
  return clocks;
}

}  // namespace sluice
