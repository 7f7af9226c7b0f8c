// A recursive-descent parser for SQL predicates, with one function for each level of precedence.
#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <utility>

#include <optional>
#include <span>
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "expr/expr.h"
#include "expr/lexer.h"
#include "expr/time_parts.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

struct Function {
  std::string_view name;
  Op op;
  size_t least;
  size_t most;
};

constexpr Function kFunctions[] = {{"lower", Op::Lower, 1, 1},
                                   {"upper", Op::Upper, 1, 1},
                                   {"trim", Op::Trim, 1, 1},
                                   {"length", Op::Length, 1, 1},
                                   {"substring", Op::Substring, 2, 3},
                                   {"substr", Op::Substring, 2, 3},
                                   {"nullif", Op::NullIf, 2, 2},
                                   {"coalesce", Op::Coalesce, 1, 1000},
                                   {"greatest", Op::Greatest, 1, 100},
                                   {"least", Op::Least, 1, 100},
                                   {"replace", Op::Replace, 3, 3},
                                   {"extract", Op::Extract, 1, 1},
                                   {"date_part", Op::Extract, 1, 1},
                                   {"datepart", Op::Extract, 1, 1},
                                   {"date_trunc", Op::DateTrunc, 1, 1},
                                   {"datetrunc", Op::DateTrunc, 1, 1},
                                   {"quarter", Op::Extract, 1, 1},
                                   {"week", Op::Extract, 1, 1},
                                   {"weekofyear", Op::Extract, 1, 1},
                                   {"dayofmonth", Op::Extract, 1, 1},
                                   {"dayofyear", Op::Extract, 1, 1},
                                   {"dayofweek", Op::Extract, 1, 1},
                                   {"weekday", Op::Extract, 1, 1},
                                   {"isodow", Op::Extract, 1, 1},
                                   {"hour", Op::Extract, 1, 1},
                                   {"minute", Op::Extract, 1, 1},
                                   {"second", Op::Extract, 1, 1},
                                   {"epoch", Op::Extract, 1, 1},
                                   {"abs", Op::Abs, 1, 1},
                                   {"round", Op::Round, 1, 2},
                                   {"year", Op::Year, 1, 1},
                                   {"month", Op::Month, 1, 1},
                                   {"day", Op::Day, 1, 1},
                                   {"now", Op::Now, 0, 0},
                                   {"current_date", Op::CurrentDate, 0, 0},
                                   {"current_timestamp", Op::Now, 0, 0}};

constexpr std::pair<std::string_view, Kind> kTypeNames[] = {
    {"integer", Kind::Integer},  {"int", Kind::Integer},         {"bigint", Kind::Integer},
    {"smallint", Kind::Integer}, {"number", kAnyNumber},         {"decimal", kAnyNumber},
    {"numeric", kAnyNumber},     {"float", Kind::Float},         {"double", Kind::Float},
    {"real", Kind::Float},       {"text", Kind::Text},           {"varchar", Kind::Text},
    {"string", Kind::Text},      {"boolean", Kind::Boolean},     {"bool", Kind::Boolean},
    {"date", Kind::Date},        {"timestamp", Kind::Timestamp}, {"timestamptz", Kind::Timestamp},
    {"time", Kind::Time}};

constexpr std::string_view kReserved[] = {"and",  "or",   "not",  "is",  "in",     "between", "like",
                                          "when", "then", "else", "end", "select", "as"};

using Operator = std::pair<std::string_view, Op>;

constexpr Operator kComparisons[] = {{"=", Op::Equal},     {"==", Op::Equal},       {"<>", Op::NotEqual},
                                     {"!=", Op::NotEqual}, {"<", Op::Less},         {"<=", Op::LessEqual},
                                     {">", Op::Greater},   {">=", Op::GreaterEqual}};

constexpr Operator kPatternOperators[] = {{"like", Op::Like}, {"ilike", Op::ILike}, {"rlike", Op::Search}};

class Parser {
 public:
  explicit Parser(std::string_view sql) : sql_(sql), tokens_(tokenise(sql)) {}

  ExprPtr whole() {
    ExprPtr expr = expression();
    if (peek().type != Token::Type::End) fail_here("unexpected " + quote(peek().text));
    return expr;
  }

 private:
  [[nodiscard]] const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  [[noreturn]] void fail_here(std::string_view problem) const { fail_syntax(sql_, peek().offset, problem); }

  [[nodiscard]] bool sees(std::string_view text, size_t ahead = 0) const {
    const Token& token = peek(ahead);
    return (token.type == Token::Type::Symbol || token.type == Token::Type::Word) && token.text.size() == text.size() &&
           lower(token.text) == text;
  }
  /// Takes the next token, whatever it is.
  const Token& advance() {
    const Token& token = peek();
    ++at_;
    return token;
  }
  bool take(std::string_view text) {
    if (!sees(text)) return false;
    advance();
    return true;
  }
  /// The entry whose name comes next, which is taken. Null if there is none.
  template <typename Table>
  auto take_one_of(const Table& table) -> decltype(std::data(table)) {
    for (const auto& entry : table) {
      if (take(entry.first)) return &entry;
    }
    return nullptr;
  }
  void expect(std::string_view text) {
    if (!take(text)) fail_here(format("expected `{}`", upper(text)));
  }
  const std::string& expect(Token::Type type, std::string_view what) {
    if (peek().type != type) fail_here(format("expected {}", what));
    return advance().text;
  }

  void limit_depth(int depth) const {
    if (depth > kMaxNesting) fail_here(format("nesting is deeper than the limit of {}", kMaxNesting));
  }
  ExprPtr nested(ExprPtr (Parser::*level)()) {
    limit_depth(nesting_);
    ++nesting_;
    ExprPtr expr = (this->*level)();
    --nesting_;
    return expr;
  }
  ExprPtr node(Op op, std::vector<ExprPtr> args) const {
    ExprPtr expr = call(op, std::move(args));
    limit_depth(expr->depth - 2);
    return expr;
  }

  ExprPtr expression() { return nested(&Parser::disjunction); }

  ExprPtr connected(std::string_view word, Op op, ExprPtr (Parser::*operand)()) {
    std::vector<ExprPtr> parts;
    do {
      parts.push_back((this->*operand)());
    } while (take(word));
    return parts.size() == 1 ? parts[0] : node(op, std::move(parts));
  }
  ExprPtr disjunction() { return connected("or", Op::Or, &Parser::conjunction); }
  ExprPtr conjunction() { return connected("and", Op::And, &Parser::inversion); }
  ExprPtr inversion() { return take("not") ? node(Op::Not, {nested(&Parser::inversion)}) : null_test(); }

  ExprPtr null_test() {
    ExprPtr left = comparison();
    while (take("is")) {
      const bool negated = take("not");
      if (sees("true") || sees("false")) {
        left = node(Op::Coalesce, {node(Op::Equal, {left, primary()}), literal(Value::boolean(false))});
      } else if (take("distinct")) {
        expect("from");
        const ExprPtr right = comparison();
        left = node(Op::IsDistinct, {call(Op::NotEqual, {left, right}), is_missing(left), is_missing(right)});
      } else {
        expect("null");
        left = node(Op::IsMissing, {left});
      }
      if (negated) left = negation(left);
    }
    return left;
  }

  ExprPtr comparison() {
    ExprPtr left = concatenation();
    if (const Operator* found = take_one_of(kComparisons)) return node(found->second, {left, concatenation()});
    const bool negated = take("not");
    ExprPtr test = membership(left);
    if (!test && negated) fail_here("expected `IN`, `BETWEEN`, `LIKE`, `ILIKE` or `RLIKE`");
    if (!test) return left;
    return negated ? negation(test) : test;
  }

  ExprPtr membership(const ExprPtr& left) {
    if (take("in")) {
      expect("(");
      std::vector<ExprPtr> args = {left};
      do {
        args.push_back(expression());
      } while (take(","));
      expect(")");
      return node(Op::In, std::move(args));
    }
    if (take("between")) {
      const ExprPtr low = concatenation();
      expect("and");
      return node(Op::And, {call(Op::GreaterEqual, {left, low}), call(Op::LessEqual, {left, concatenation()})});
    }
    const Operator* pattern = take_one_of(kPatternOperators);
    if (pattern == nullptr) return nullptr;
    return match(pattern->second, left, expect(Token::Type::String, "a pattern in single quotes"));
  }

  ExprPtr chain(std::initializer_list<Operator> operators, ExprPtr (Parser::*operand)()) {
    ExprPtr left = (this->*operand)();
    while (const Operator* found = take_one_of(operators)) left = node(found->second, {left, (this->*operand)()});
    return left;
  }
  ExprPtr concatenation() { return chain({{"||", Op::Concat}}, &Parser::sum); }
  ExprPtr sum() { return chain({{"+", Op::Add}, {"-", Op::Subtract}}, &Parser::product); }
  ExprPtr product() { return chain({{"*", Op::Multiply}, {"/", Op::Divide}, {"%", Op::Modulo}}, &Parser::signed_term); }

  ExprPtr signed_term() {
    if (take("-")) return node(Op::Negate, {nested(&Parser::signed_term)});
    take("+");
    ExprPtr term = primary();
    while (take("::")) term = cast(term);
    return term;
  }

  ExprPtr cast(const ExprPtr& arg) {
    const auto* type = take_one_of(kTypeNames);
    if (type == nullptr) fail_here("expected a type: integer, decimal, double, text, boolean, date or timestamp");
    take("precision");
    ExprPtr expr = convert(Op::Cast, arg, type->second);
    if (take("(")) {
      expect(Token::Type::Number, "a size");
      const ExprPtr places = take(",") ? number() : literal(Value::integer(0));
      expect(")");
      if (type->second == kAnyNumber) expr = call(Op::Round, {expr, places});
    }
    limit_depth(expr->depth);
    return expr;
  }

  ExprPtr number() {
    const Value value = parse_number(peek().text);
    if (peek().type != Token::Type::Number || !value.present()) fail_here("expected a number of at most 38 digits");
    advance();
    return literal(value);
  }

  ExprPtr primary() {
    if (peek().type == Token::Type::Number) return number();
    if (peek().type == Token::Type::String) return literal(Value::of(Kind::Text, advance().text));
    if (take("(")) {
      ExprPtr inner = expression();
      expect(")");
      return inner;
    }
    if (take("null")) return literal({});
    if (take("true")) return literal(Value::boolean(true));
    if (take("false")) return literal(Value::boolean(false));
    if (take("case")) return case_expression();
    if (sees("select")) fail_here("a subquery cannot be used; `exists_in` checks against another table");
    if (std::ranges::any_of(kReserved, [&](std::string_view word) { return sees(word); }))
      fail_here("expected a value");
    if (peek().type == Token::Type::Word && sees("(", 1)) return function();
    if (take("current_date")) return call(Op::CurrentDate, {});
    if (take("current_timestamp")) return call(Op::Now, {});
    if (ExprPtr time = time_literal()) return time;
    return name();
  }

  ExprPtr time_literal() {
    if (peek(1).type != Token::Type::String && peek(1).type != Token::Type::Number) return nullptr;
    for (const Kind kind : {Kind::Date, Kind::Timestamp, Kind::Time}) {
      if (take(to_string(kind)))
        return convert(Op::Read, untyped(expect(Token::Type::String, "a time in single quotes")), kind);
    }
    if (!take("interval")) return nullptr;
    const Token& amount = advance();
    Value duration = parse_duration(amount.text);
    if (!duration.present() && peek().type == Token::Type::Word)
      duration = parse_duration(amount.text + advance().text);
    if (!duration.present()) fail_syntax(sql_, amount.offset, "expected an interval such as '3 days' or '2' HOUR");
    return literal(duration);
  }

  ExprPtr name() {
    std::vector<std::string> parts;
    do {
      parts.push_back(
          expect(peek().type == Token::Type::QuotedName ? Token::Type::QuotedName : Token::Type::Word, "a value"));
    } while (take("."));
    return column(join(parts, "."));
  }

  ExprPtr case_expression() {
    const ExprPtr subject = sees("when") ? nullptr : expression();
    std::vector<ExprPtr> args;
    expect("when");
    do {
      args.push_back(subject ? node(Op::Equal, {subject, expression()}) : expression());
      expect("then");
      args.push_back(expression());
    } while (take("when"));
    args.push_back(take("else") ? expression() : literal({}));
    expect("end");
    return node(Op::Case, std::move(args));
  }

  bool take_separator(Op function) {
    if (take(",")) return true;
    return function == Op::Substring && (take("from") || take("for"));
  }

  std::vector<ExprPtr> arguments_of(Op function) {
    if (sees(")")) return {};
    std::vector<ExprPtr> args;
    do {
      args.push_back(expression());
    } while (take_separator(function));
    return args;
  }

  /// The part that a function is named after, or else that it is given first, which is then taken.
  TimePart time_part(const std::string& function, Op op) {
    if (const std::optional<TimePart> own = time_part_named(function)) return *own;
    const bool is_extract = function == "extract";
    const bool is_name = peek().type == Token::Type::String || peek().type == Token::Type::Word;
    const std::optional<TimePart> part = is_name ? time_part_named(lower(peek().text)) : std::nullopt;
    if (!part || (op == Op::DateTrunc && !is_unit(*part)))
      fail_here("expected " + join_words(time_part_names(op), "or"));
    advance();
    expect(is_extract ? "from" : ",");
    return *part;
  }

  /// As a tree of nodes with two arguments, which is kept shallow since binding uses each argument twice.
  [[nodiscard]] ExprPtr in_pairs(Op op, std::span<const ExprPtr> args) const {
    if (args.size() == 1) return args[0];
    const size_t half = args.size() / 2;
    return node(op, {in_pairs(op, args.first(half)), in_pairs(op, args.subspan(half))});
  }

  ExprPtr function() {
    const Token& called = advance();
    const std::string name = lower(called.text);
    expect("(");
    if (name == "cast") {
      const ExprPtr arg = expression();
      expect("as");
      ExprPtr expr = cast(arg);
      expect(")");
      return expr;
    }
    const auto* known = std::ranges::find(kFunctions, name, &Function::name);
    if (known == std::end(kFunctions)) {
      std::vector<std::string> names;
      for (const Function& other : kFunctions) names.emplace_back(other.name);
      fail_syntax(sql_, called.offset,
                  format("unknown function `{}` ({})", called.text, did_you_mean(name, names).substr(2)));
    }
    const bool is_of_time = known->op == Op::Extract || known->op == Op::DateTrunc;
    const std::optional<TimePart> part = is_of_time ? std::optional(time_part(name, known->op)) : std::nullopt;
    std::vector<ExprPtr> args = arguments_of(known->op);
    expect(")");
    if (args.size() < known->least || args.size() > known->most) {
      fail_syntax(sql_, called.offset, format("`{}` does not take {}", name, counted(args.size(), "argument")));
    }
    if (known->op == Op::Greatest || known->op == Op::Least) return in_pairs(known->op, args);
    ExprPtr expr = part ? time_function(known->op, *part, args[0]) : call(known->op, std::move(args));
    limit_depth(expr->depth - 2);
    return expr;
  }

  std::string_view sql_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  int nesting_ = 0;
};

}  // namespace

ExprPtr parse_expression(std::string_view text) { return Parser(text).whole(); }

}  // namespace sluice
