#include "measure/query_text.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "measure/query_tokens.h"

namespace sluice {
namespace {

constexpr size_t kMostBrackets = 200;

bool is_any_of(const QueryToken& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

/// What is known inside one pair of brackets.
struct Brackets {
  enum class Clause : uint8_t { Other, With, From };

  /// Whether they hold the arguments of one of SQLite's functions of time.
  bool takes_times = false;
  /// Whether FROM starts a clause, which it does not in `EXTRACT(year FROM at)`.
  bool holds_query = false;
  Clause clause = Clause::Other;
  /// Whether the next name is that of a table, or in a WITH of a new one.
  bool expects_name = false;
  bool is_recursive = false;
  /// The table that a WITH is defining. Until that is done, its name still means what it did before.
  std::string being_defined;
  /// In lower case.
  std::set<std::string> defined;
};

class QueryReader {
 public:
  explicit QueryReader(std::string_view sql) : sql_(sql), tokens_(tokens_of_query(sql)) {}

  QueryText read() && {
    while (!tokens_.empty() && tokens_.back().is(";")) tokens_.pop_back();
    const auto first = std::ranges::find_if(tokens_, [](const QueryToken& token) { return !token.is("("); });
    if (first == tokens_.end() || !is_any_of(*first, {"select", "with", "from"})) fail("the query must be a SELECT");
    for (; at_ < tokens_.size(); ++at_) {
      note_words();
      follow_structure();
    }
    if (open_.size() > 1) fail("the query has a bracket that is not closed");
    found_.sql = sql_.substr(0, tokens_.back().end);
    return std::move(found_);
  }

 private:
  using Clause = Brackets::Clause;

  /// Counted from the one at hand. Past either end there are only blanks.
  [[nodiscard]] const QueryToken& token(ptrdiff_t ahead = 0) const {
    static const QueryToken blank{QueryToken::Type::Sign, " ", 0, 0};
    const size_t position = at_ + ahead;
    return position < tokens_.size() ? tokens_[position] : blank;
  }
  /// After these, any word is a name.
  [[nodiscard]] bool may_be_keyword() const { return !is_any_of(token(-1), {".", "as"}); }
  [[nodiscard]] bool starts_statement() const {
    return is_any_of(token(-1), {" ", "(", "union", "all", "except", "intersect"});
  }

  void note_words() {
    if (token().is_name()) found_.names.insert(fold(token().text));
    if (token().type == QueryToken::Type::Text) found_.texts.insert(token().text);
    if (token().is("*") && is_any_of(token(1), {"from", ",", "exclude", "replace", "rename"})) found_.has_star = true;
    if (token().is("order") && token(1).is("by") && open_.size() == 1) found_.is_ordered = true;
    if (may_be_keyword()) note_clock();
  }

  void note_clock() {
    using enum QueryText::Clock::Gives;
    const bool is_called = token(1).is("(") && token(2).is(")");
    const auto add = [&](QueryText::Clock::Gives gives) {
      found_.clocks.push_back({token().begin, token(is_called ? 2 : 0).end - token().begin, gives});
    };
    const auto asks = [&](std::string_view function, std::string_view keyword) {
      return is_called ? is_any_of(token(), {function, keyword}) : token().is(keyword) && !token(1).is("(");
    };
    if (asks("now", "current_timestamp")) add(Instant);
    if (asks("today", "current_date")) add(Day);
    if (open_.back().takes_times && token().type == QueryToken::Type::Text && lower(token().text) == "now")
      add(SqliteWord);
  }

  void follow_structure() {
    Brackets& here = open_.back();
    if (token().is(";")) fail("the query must be one statement");
    if (is_any_of(token(), {"(", "[", "{"})) {
      open_brackets();
    } else if (is_any_of(token(), {")", "]", "}"})) {
      if (open_.size() == 1) fail("the query closes a bracket that is not open");
      open_.pop_back();
    } else if (token().is(",")) {
      finish_definition();
      here.expects_name = here.clause != Clause::Other;
    } else {
      const bool is_keyword = may_be_keyword() && follow_keyword();
      if (!is_keyword && here.expects_name) take_name();
    }
  }

  void open_brackets() {
    if (open_.size() > kMostBrackets) fail("the query has more than {} brackets inside each other", kMostBrackets);
    Brackets& outer = open_.back();
    if (outer.clause == Clause::With && token(-1).is(")")) start(Clause::Other);
    const bool holds_tables = std::exchange(outer.expects_name, false) && outer.clause == Clause::From;
    if (holds_tables && !token().is("(")) refuse_table();
    open_.push_back(
        {.takes_times = is_any_of(token(-1), {"date", "time", "datetime", "julianday", "unixepoch", "strftime"}),
         .clause = holds_tables ? Clause::From : Clause::Other,
         .expects_name = holds_tables});
  }

  /// False if the token is none that matters.
  bool follow_keyword() {
    Brackets& here = open_.back();
    if (token().is("with") && starts_statement()) {
      here.holds_query = true;
      start(Clause::With);
    } else if (token().is("recursive") && token(-1).is("with")) {
      here.is_recursive = true;
    } else if (token().is("select") || (token().is("values") && (here.holds_query || starts_statement()))) {
      here.holds_query = true;
      start(Clause::Other);
    } else if (starts_tables()) {
      if (starts_statement()) found_.has_star = true;
      start(Clause::From);
    } else if (is_any_of(token(), {"where", "by", "having", "limit", "window", "qualify", "view"}) &&
               !here.expects_name) {
      start(Clause::Other);
    } else {
      return here.expects_name && is_any_of(token(), {"lateral", "only"});
    }
    return true;
  }

  [[nodiscard]] bool starts_tables() const {
    if (token().is("join")) return true;
    if (token().is("table")) return !open_.back().expects_name || starts_statement();
    const bool compares = token(-1).is("distinct") && is_any_of(token(-2), {"is", "not"});
    return token().is("from") && !compares && (open_.back().holds_query || starts_statement());
  }

  void start(Clause clause) {
    finish_definition();
    open_.back().clause = clause;
    open_.back().expects_name = clause != Clause::Other;
  }

  void finish_definition() {
    Brackets& here = open_.back();
    if (!here.being_defined.empty()) here.defined.insert(std::exchange(here.being_defined, ""));
  }

  void take_name() {
    Brackets& here = open_.back();
    here.expects_name = false;
    if (here.clause == Clause::With) {
      here.being_defined = lower(token().text);
      if (here.is_recursive) finish_definition();
      return;
    }
    const bool is_function =
        token(1).is("(") || (token(1).is(".") && token(3).is("(")) || (token().is("rows") && token(1).is("from"));
    if (is_function) return;
    if (!token().is_name() || token(1).is(".")) refuse_table();
    const auto defines_it = [name = lower(token().text)](const Brackets& each) { return each.defined.contains(name); };
    const bool is_known = std::ranges::count(found_.tables, token().text, &QueryText::TableName::name) > 0;
    if (is_known || std::ranges::any_of(open_, defines_it)) return;
    const bool is_quoted = token().type == QueryToken::Type::QuotedName;
    const std::string_view word = sql_.substr(token().begin, token().end - token().begin);
    found_.tables.push_back({token().text, is_quoted ? token().text : std::string(word)});
  }

  [[noreturn]] static void refuse_table() {
    fail("the query can read only the suite's tables, each by its name alone: not a file, and with no schema");
  }

  std::string_view sql_;
  std::vector<QueryToken> tokens_;
  size_t at_ = 0;
  /// The outermost stands for the whole query.
  std::vector<Brackets> open_ = {{}};
  QueryText found_;
};

}  // namespace

QueryText read_query(std::string_view sql) { return QueryReader(sql).read(); }

}  // namespace sluice
