#include "measure/query_text.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "measure/query_clocks.h"
#include "measure/query_reach.h"
#include "measure/query_tokens.h"

namespace sluice {
namespace {

constexpr size_t kMostBrackets = 200;

/// What is known inside one pair of brackets.
struct Brackets {
  enum class Clause : uint8_t { Other, With, From };

  /// The position of the innermost subquery that they lie in, and whether that has come to its FROM.
  std::optional<size_t> subquery;
  bool is_past_select_list = false;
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
    if (first == tokens_.end() || !first->is_any_of({"select", "with", "from"})) fail("the query must be a SELECT");
    for (; at_ < tokens_.size(); ++at_) {
      note_words();
      note_name_in_subquery();
      follow_structure();
    }
    if (open_.size() > 1) fail("the query has a bracket that is not closed");
    refuse_hidden_reads(tokens_);
    found_.clocks = clocks_in(tokens_);
    found_.may_use_unnamed_columns = may_use_unnamed_columns(tokens_, table_tokens_);
    found_.sql = sql_.substr(0, tokens_.back().end);
    return std::move(found_);
  }

 private:
  using Clause = Brackets::Clause;

  [[nodiscard]] TokenPlace place() const { return {tokens_, at_}; }
  [[nodiscard]] const QueryToken& token(ptrdiff_t ahead = 0) const { return place()(ahead); }
  /// Null outside any.
  QueryText::Subquery* subquery() {
    const std::optional<size_t> position = open_.back().subquery;
    return position ? &found_.subqueries[*position] : nullptr;
  }
  [[nodiscard]] bool starts_statement() const {
    return token(-1).is_any_of({" ", "(", "union", "all", "except", "intersect"});
  }

  void note_words() {
    if (token().is_name()) found_.names.insert(fold(token().text));
    if (token().type == QueryToken::Type::Text) found_.texts.insert(token().text);
    if (token().is("*") && token(1).is_any_of({"from", ",", "exclude", "replace", "rename"})) found_.has_star = true;
    if (token().is("order") && token(1).is("by") && open_.size() == 1) found_.is_ordered = true;
    if (token().type == QueryToken::Type::QuotedName) found_.quoted_names.insert(lower(token().text));
    if (token().is("in") && !token(1).is("(")) found_.has_in_without_brackets = true;
  }

  void note_name_in_subquery() {
    QueryText::Subquery* inside = subquery();
    if (inside == nullptr || !token().is_name() || open_.back().expects_name) return;
    const bool starts_value =
        token(-1).is_any_of({"select", "distinct", "where", "on", "and", "or", "not", "when", "then", "else",
                             "(",      "[",        ",",     "=",  "<",   ">",  "+",   "-",    "/",    "|"});
    const bool is_other_word = token(1).is_any_of({"(", "."}) || token(1).type == QueryToken::Type::Text ||
                               token(-2).is("extract") ||
                               (token().type == QueryToken::Type::Word && is_digit(token().text[0]));
    const auto add_to = [&](QueryText::Names& names) {
      names.all.insert(fold(token().text));
      if (starts_value && !is_other_word) names.bare.insert(fold(token().text));
    };
    add_to(inside->everywhere);
    if (!open_.back().is_past_select_list) add_to(inside->selected);
  }

  void note_other_source() {
    if (QueryText::Subquery* inside = subquery()) inside->has_other_sources = true;
  }

  void start_select() {
    Brackets& here = open_.back();
    if (open_.size() == 1) return;
    here.subquery = found_.subqueries.size();
    here.is_past_select_list = false;
    found_.subqueries.emplace_back();
  }

  /// DuckDB takes some statements for tables.
  void refuse_other_statement() const {
    const bool may_start_one =
        token(-1).is("(") && (open_.back().expects_name || token(-2).is_any_of({"as", "materialized"}));
    if (may_start_one && token().is_any_of({"pivot", "unpivot", "describe", "summarize", "show"}) && token(1).is_name())
      fail("the query cannot hold a statement that starts with `{}`, only a SELECT", token().text);
  }

  void follow_structure() {
    Brackets& here = open_.back();
    if (token().is(";")) fail("the query must be one statement");
    refuse_other_statement();
    if (token().is_any_of({"(", "[", "{"})) {
      open_brackets();
    } else if (token().is_any_of({")", "]", "}"})) {
      if (open_.size() == 1) fail("the query closes a bracket that is not open");
      open_.pop_back();
    } else if (token().is(",")) {
      finish_definition();
      here.expects_name = here.clause != Clause::Other;
    } else {
      const bool is_keyword = place().may_be_keyword() && follow_keyword();
      if (!is_keyword && here.expects_name) take_name();
    }
  }

  void open_brackets() {
    if (open_.size() > kMostBrackets) fail("the query has more than {} brackets inside each other", kMostBrackets);
    Brackets& outer = open_.back();
    if (outer.clause == Clause::With && token(-1).is(")")) start(Clause::Other);
    const bool holds_tables = std::exchange(outer.expects_name, false) && outer.clause == Clause::From;
    if (holds_tables && !token().is("(")) refuse_table();
    if (holds_tables) note_other_source();
    open_.push_back({.subquery = outer.subquery,
                     .is_past_select_list = outer.is_past_select_list,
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
      start_select();
      start(Clause::Other);
    } else if (starts_tables()) {
      if (starts_statement()) {
        found_.has_star = true;
        start_select();
      }
      here.is_past_select_list = true;
      start(Clause::From);
    } else if (token().is_any_of({"where", "by", "having", "limit", "window", "qualify", "view"}) &&
               !here.expects_name) {
      start(Clause::Other);
    } else {
      return here.expects_name && token().is_any_of({"lateral", "only"});
    }
    return true;
  }

  [[nodiscard]] bool starts_tables() const {
    if (token().is("join")) return true;
    if (token().is("table")) return !open_.back().expects_name || starts_statement();
    const bool compares = token(-1).is("distinct") && token(-2).is_any_of({"is", "not"});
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
    if (!is_function && (!token().is_name() || token(1).is("."))) refuse_table();
    const auto defines_it = [name = lower(token().text)](const Brackets& each) { return each.defined.contains(name); };
    if (is_function || std::ranges::any_of(open_, defines_it)) {
      note_other_source();
    } else {
      take_table();
    }
  }

  void take_table() {
    table_tokens_.push_back(at_);
    const size_t position =
        std::ranges::find(found_.tables, token().text, &QueryText::TableName::name) - found_.tables.begin();
    if (QueryText::Subquery* inside = subquery()) inside->tables.insert(position);
    if (token(distance_to_alias(place()) + 1).is("(")) note_other_source();
    if (position < found_.tables.size()) return;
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
  /// The positions of those that name one of the suite's tables.
  std::vector<size_t> table_tokens_;
  /// The outermost stands for the whole query.
  std::vector<Brackets> open_ = {{}};
  QueryText found_;
};

}  // namespace

QueryText read_query(std::string_view sql) { return QueryReader(sql).read(); }

}  // namespace sluice
