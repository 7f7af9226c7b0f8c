#include "expr/bind.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "expr/apply.h"
#include "expr/cell_rules.h"
#include "expr/single_values.h"
#include "expr/special_reads.h"
#include "expr/text_origin.h"
#include "expr/value_set.h"
#include "expr/word_reading.h"
#include "value/number.h"
#include "value/text_order.h"

namespace sluice {
namespace {

bool is_literal(const ExprPtr& expr) { return expr->op == Op::Literal; }
Kind kind_of(const ExprPtr& expr) { return expr->type.kind; }
/// Whether its values' kind is known only row by row.
bool is_open(Kind kind) { return is_text(kind) || kind == Kind::Any || kind == Kind::Missing; }

/// Whether no source or suite has said what its texts are.
bool is_untyped(Kind kind) { return kind == Kind::Cell || kind == Kind::Any; }

/// The kind that stands for all that compare with `kind`.
Kind family(Kind kind) {
  if (is_number(kind)) return Kind::Decimal;
  if (is_moment(kind)) return Kind::Timestamp;
  return has_bytes(kind) ? Kind::Text : kind;
}

std::string describe(const ExprPtr& expr) {
  if (is_literal(expr)) return is_text(kind_of(expr)) ? quote(expr->text) : to_text(expr->literal());
  const std::vector<std::string> names = column_names(expr);
  return format("{}{} ({})", expr->op == Op::Column ? "" : "a value made from ", join_words(names),
                to_string(kind_of(expr)));
}

Kind arithmetic_kind(Kind a, Kind b) {
  if (a == Kind::Float || b == Kind::Float) return Kind::Float;
  return a == Kind::Integer && b == Kind::Integer ? Kind::Integer : Kind::Decimal;
}

Kind sum_kind(Op op, const ExprPtr& left, const ExprPtr& right) {
  const Kind a = kind_of(left);
  const Kind b = kind_of(right);
  if (is_open(a) || is_open(b)) return Kind::Any;
  if (is_number(a) && is_number(b)) return arithmetic_kind(a, b);
  if (op == Op::Subtract && is_moment(a) && is_moment(b))
    return a == Kind::Date && b == a ? Kind::Integer : Kind::Duration;
  if (op == Op::Add && is_moment(b) && !is_moment(a)) return sum_kind(op, right, left);
  if (a == Kind::Date && b == Kind::Integer) return Kind::Date;
  if (b == Kind::Duration && (a == b || is_moment(a))) return family(a);
  fail("cannot {} {} and {}", op == Op::Add ? "add" : "take the difference of", describe(left), describe(right));
}

/// Equal for expressions that always give the same values.
std::string signature(const Expr& expr) {
  std::string key = format("{} {} {} {} {}:", static_cast<int>(expr.op), static_cast<int>(expr.mark),
                           static_cast<int>(expr.type.kind), expr.column, quote(expr.text));
  if (expr.op == Op::Literal) key += to_text(expr.literal());
  for (const ExprPtr& arg : expr.args) key += format(" {}", arg->id);
  if (expr.cell_rules) {
    for (const std::string& word : expr.cell_rules->words) key += quote(word);
    for (const std::string& word : expr.cell_rules->doubtful) key += "?" + quote(word);
  }
  return key;
}

}  // namespace

Binder::Binder(const std::vector<Column>& columns, const ReadOptions& options, const Value& now)
    : columns_(columns),
      index_(columns),
      options_(options),
      now_(now),
      locale_(std::make_shared<Locale>(options.locale)),
      suite_locale_(std::make_shared<Locale>(Locale{".", "", options.locale.date_format, options.locale.zone})) {
  const auto position = [&](const std::string& field, std::string_view option) {
    try {
      return index_.find(field);
    } catch (const Error& error) {
      fail("`{}`: {}", option, error.what());
    }
  };
  for (const auto& [field, kind] : options.types) declared_kinds_[position(field, "types")] = kind;
  for (const auto& [field, words] : options.null_values_by_field)
    declared_words_[position(field, "null_values")] = words;
}

void Binder::begin_check(const std::vector<ExprPtr>& parts) {
  named_words_.clear();
  bound_in_check_.clear();
  const auto note_words = [&](const Expr& node) {
    std::vector<std::string> words;
    if (node.op == Op::Like || node.op == Op::ILike) words.push_back(node.text);
    for (const ExprPtr& arg : node.args) {
      if (is_literal(arg) && is_text(kind_of(arg))) words.push_back(arg->text);
    }
    const bool names_values =
        is_comparison(node.op) || node.op == Op::In || is_pattern(node.op) || node.op == Op::NullIf;
    if (!names_values || words.empty()) return;
    for (const ExprPtr& arg : node.args) {
      for (const std::string& field : column_names(arg))
        named_words_[index_.find(field)].insert(words.begin(), words.end());
    }
  };
  for (const ExprPtr& part : parts) walk(part, note_words);
}

ExprPtr Binder::make(const Expr& shape, std::vector<ExprPtr> args, Type type) {
  auto node = std::make_shared<Expr>(shape);
  node->args = std::move(args);
  node->type = type;
  for (const ExprPtr& arg : node->args) {
    if (arg->column == Expr::kNoColumn) continue;
    node->column = node->column == Expr::kNoColumn || node->column == arg->column ? arg->column : Expr::kManyColumns;
  }
  const bool foldable = !node->args.empty() && std::ranges::all_of(node->args, is_literal);
  node->locale = foldable ? suite_locale_ : locale_;
  if (node->op == Op::In) {
    node->set =
        std::make_shared<ValueSet>(std::span(node->args).subspan(1), kind_of(node->args[0]) == Kind::Any, *locale_);
  }
  if (foldable) {
    std::vector<Value> values;
    for (const ExprPtr& arg : operands(*node)) values.push_back(arg->literal());
    Arena arena;
    const Value result = apply(*node, values, arena);
    if (result.kind != Kind::Unreadable) return constant(result);
    if (node->op == Op::Read) fail("{} cannot be read as {}", describe(node->args[0]), with_article(type.kind));
    fail("a constant made from {} cannot be computed", describe(node->args.back()));
  }
  node->id = nodes_.size();
  return nodes_.try_emplace(signature(*node), node).first->second;
}

ExprPtr Binder::make(Op op, std::vector<ExprPtr> args, Kind kind) { return make(Expr{op}, std::move(args), {kind}); }

ExprPtr Binder::constant(const Value& value) {
  const ExprPtr shape = literal(value);
  return make(*shape, {}, shape->type);
}

std::shared_ptr<const CellRules> Binder::cell_rules(size_t position, const std::set<std::string>& named,
                                                    WordReading reading) const {
  const Column& column = columns_[position];
  if (!is_text(column.type.kind) && column.type.kind != Kind::Any) return nullptr;
  std::optional<std::vector<std::string>> declared = options_.null_values;
  if (const auto own = declared_words_.find(position); own != declared_words_.end()) declared = own->second;
  if (options_.null_values_only_in_csv && !column.null_words) declared.reset();
  return make_cell_rules({column.null_words, options_.trim, std::move(declared)}, named, reading);
}

bool Binder::is_null_word(const std::string& column, std::string_view text) const {
  // Most texts can be ruled out without making the column's rules.
  const bool custom = options_.null_values || !declared_words_.empty();
  if (!custom && !is_missing_by_default(text)) return false;
  const std::vector<size_t> found = index_.matching(column);
  if (found.empty()) return false;
  const auto rules = cell_rules(found[0], {}, WordReading::Absent);
  return rules && rules->classify(text) != CellRules::kValue;
}

ExprPtr Binder::bind_column(const Expr& column) {
  Expr shape{Op::Column};
  shape.column = index_.find(column.text);
  shape.text = columns_[shape.column].name;
  if (options_.exact_names && shape.text != column.text)
    fail("no column is named {}; there is {}, but the table has `exact_names`", quote(column.text), quote(shape.text));
  shape.cell_rules = cell_rules(shape.column, named_words_[shape.column], reading_of(column));
  ExprPtr bound = make(shape, {}, columns_[shape.column].type);
  if (bound->type.local && !locale_->zone.is_utc()) bound = make(Op::Localise, {bound}, Kind::Timestamp);
  const auto declared = declared_kinds_.find(shape.column);
  return declared != declared_kinds_.end() ? declare(bound, declared->second) : bound;
}

ExprPtr Binder::for_typed_use(const ExprPtr& bound) {
  const bool is_typed_already = !is_open(kind_of(bound)) || bound->op == Op::Add || bound->op == Op::Subtract;
  if (is_typed_already) return bound;
  Expr shape = *bound;
  for (ExprPtr& arg : shape.args) arg = for_typed_use(arg);
  if (bound->cell_rules && !bound->cell_rules->doubtful.empty()) {
    auto rules = std::make_shared<CellRules>(*bound->cell_rules);
    std::ranges::move(std::exchange(rules->doubtful, {}), std::back_inserter(rules->words));
    shape.cell_rules = rules;
  }
  const bool unchanged = shape.args == bound->args && shape.cell_rules == bound->cell_rules;
  return unchanged ? bound : make(shape, shape.args, shape.type);
}

ExprPtr Binder::declare(const ExprPtr& bound, Kind kind) {
  if (kind != Kind::Text) return require(bound, kind);
  // A Cell declared as text stops taking the type of what it meets.
  if (kind_of(bound) != kind) return make(*special_read(Mark::ReadWhole, bound), {bound}, {kind});
  if (is_declared_text(*bound)) return bound;
  Expr declared = *bound;
  declared.mark = Mark::DeclaredText;
  return make(declared, bound->args, bound->type);
}

ExprPtr Binder::bind_rank(const Expr& read, const ExprPtr& arg) {
  const bool may_be_misordered = is_untyped(kind_of(arg)) || kind_of(arg) == Kind::Text;
  const bool is_text_by_request = arg->mark == Mark::ReadWhole;
  return may_be_misordered && !is_text_by_request ? make(read, {arg}, arg->type) : arg;
}

ExprPtr Binder::require(const ExprPtr& bound, Kind kind) {
  const Kind has = kind_of(bound);
  if (has == kind || (kind == Kind::Decimal && is_number(has)) || (kind == Kind::Text && has == Kind::Cell))
    return bound;
  if (has == Kind::Nested) fail_not_single(bound);
  const bool convertible =
      is_open(has) || kind == Kind::Text || family(has) == family(kind) || (kind == Kind::Boolean && is_number(has));
  if (!convertible) fail("{} cannot be read as {}", describe(bound), with_article(kind));
  return make(Op::Read, {kind == Kind::Text ? bound : for_typed_use(bound)}, kind);
}

ExprPtr Binder::require_key(const ExprPtr& bound, Kind kind) {
  const ExprPtr read = require(bound, kind);
  return read == bound ? bound : make(Op::Read, {bound}, kind);
}

ExprPtr Binder::adapt(const ExprPtr& a, const ExprPtr& b) {
  const Kind other = kind_of(b);
  if (kind_of(a) == Kind::Cell && is_literal(a) && (is_text(other) || other == Kind::Missing)) {
    return constant(Value::of(Kind::Text, a->text));
  }
  if (is_text(other) && kind_of(a) == Kind::Binary) return require(a, Kind::Text);
  if (is_open(other) || has_bytes(other) || kind_of(a) == Kind::Any) return a;
  if (other == Kind::Date && is_literal(a)) {
    Arena unused;
    if (const Value date = read_as(a->literal(), other, *suite_locale_, unused); date.present()) return constant(date);
  }
  const bool flag = other == Kind::Boolean && is_literal(a) && is_number(kind_of(a));
  return is_text(kind_of(a)) || flag ? require(a, family(other)) : a;
}

ExprPtr Binder::for_ordering(const ExprPtr& side, const ExprPtr& other) {
  if (!is_untyped(original_kind(*other)) || is_literal(other)) return side;
  // Whether a cell's `NA` is missing depends on the cell that it meets, which is known only of a plain column.
  const bool keeps_words = side->op == Op::Column || kind_of(other) == Kind::Text;
  if (!is_literal(side)) return keeps_words ? side : for_typed_use(side);
  if (!is_text(kind_of(side)) || !spells_quantity(side->literal(), *locale_)) return side;
  // As a Cell, '900' is a number to a cell that is one. The suite spells it with a point, whatever the table does.
  std::string text = side->text;
  const size_t point = text.find('.');
  if (point != std::string::npos && parse_number(text).present()) text.replace(point, 1, locale_->decimal);
  return constant(Value::of(Kind::Cell, text));
}

std::vector<ExprPtr> Binder::meet(ExprPtr a, ExprPtr b, bool ordering) {
  for (ExprPtr* side : {&a, &b}) {
    // Times written in different ways do not sort as text, so `day >= '2024-01-01'` compares times.
    if (ordering && is_literal(*side) && is_moment(infer_kind((*side)->literal(), *suite_locale_).kind)) {
      *side = require(*side, Kind::Timestamp);
    }
  }
  if (kind_of(a) == Kind::Any && kind_of(b) == Kind::Any) {
    // JSON and SQLite keep times as text, and two times compare as times.
    return {make(Op::Read, {a}, Kind::Any), make(Op::Read, {b}, Kind::Any)};
  }
  std::vector<ExprPtr> both = {adapt(a, b), adapt(b, a)};
  const Kind left = kind_of(both[0]);
  const Kind right = kind_of(both[1]);
  if (!is_open(left) && !is_open(right) && family(left) != family(right))
    fail("cannot compare {} with {}", describe(a), describe(b));
  if (!ordering) return both;
  return {for_ordering(both[0], both[1]), for_ordering(both[1], both[0])};
}

ExprPtr Binder::bind_in(std::vector<ExprPtr> args) {
  if (args.size() == 1) return make(Op::NotEqual, {args[0], args[0]}, Kind::Boolean);
  std::vector<std::vector<ExprPtr>> pairs;
  for (size_t i = 1; i < args.size(); ++i) pairs.push_back(meet(args[0], args[i], false));
  const ExprPtr subject = pairs[0][0];
  const bool is_set = std::ranges::all_of(pairs, [&](const std::vector<ExprPtr>& pair) {
    return pair[0] == subject && is_literal(pair[1]) && pair[1]->value.present() &&
           (kind_of(subject) != Kind::Any || is_text(kind_of(pair[1])));
  });
  args.assign(is_set ? 1 : 0, subject);
  for (std::vector<ExprPtr>& pair : pairs)
    args.push_back(is_set ? pair[1] : make(Op::Equal, std::move(pair), Kind::Boolean));
  return make(is_set ? Op::In : Op::Or, std::move(args), Kind::Boolean);
}

ExprPtr Binder::bind_cast(const ExprPtr& arg, Kind kind) {
  if (kind == Kind::Date)
    return make(Op::DateOf, {is_moment(kind_of(arg)) ? arg : require(arg, Kind::Timestamp)}, kind);
  if (is_number(kind) && kind_of(arg) == Kind::Boolean) {
    return make(Op::Case,
                {arg, constant(Value::integer(1)), make(Op::Not, {arg}, Kind::Boolean), constant(Value::integer(0)),
                 constant({})},
                Kind::Integer);
  }
  if (kind == Kind::Integer && kind_of(arg) != kind) {
    const ExprPtr number = require(arg, Kind::Decimal);
    return require(make(Op::Round, {number}, kind_of(number)), kind);
  }
  return declare(arg, kind);
}

ExprPtr Binder::bind_choice(Op op, std::vector<ExprPtr> args) {
  const auto is_result = [&](size_t i) { return op == Op::Coalesce || i % 2 == 1 || i + 1 == args.size(); };
  ExprPtr typed;
  for (size_t i = 0; i < args.size(); ++i) {
    if (!is_result(i)) args[i] = require(args[i], Kind::Boolean);
    if (is_result(i) && !is_open(kind_of(args[i]))) typed = args[i];
  }
  Kind kind = Kind::Missing;
  for (size_t i = 0; i < args.size(); ++i) {
    if (!is_result(i) || kind_of(args[i]) == Kind::Missing) continue;
    if (typed) args[i] = meet(args[i], typed, false)[0];
    const Kind next = kind_of(args[i]);
    if (kind == Kind::Missing || kind == next) {
      kind = next;
    } else if (is_number(kind) && is_number(next)) {
      kind = arithmetic_kind(kind, next);
    } else {
      kind = family(kind) == family(next) ? family(kind) : Kind::Any;
    }
  }
  for (const ExprPtr& arg : args) {
    if (kind_of(arg) == Kind::Nested && kind != Kind::Nested) fail_not_single(arg);
  }
  return make(op, std::move(args), kind);
}

ExprPtr Binder::bind_operator(const Expr& expr, std::vector<ExprPtr> args) {
  // The first argument becomes `first` and the others `rest`.
  const auto typed = [&](Kind first, Kind rest) {
    for (size_t i = 0; i < args.size(); ++i) args[i] = require(args[i], i == 0 ? first : rest);
  };
  const auto result = [&](Kind kind) { return make(expr, args, {kind}); };
  for (const ExprPtr& arg : args) {
    if (kind_of(arg) == Kind::Nested && expr.op != Op::Cast && needs_single_values(expr)) fail_not_single(arg);
  }
  // A source with nulls of its own has one reading.
  if (joins_readings(expr) && std::ranges::count(args, args[0]) == std::ssize(args)) return args[0];
  if (is_comparison(expr.op)) {
    args = meet(args[0], args[1], expr.op != Op::Equal && expr.op != Op::NotEqual);
    return result(Kind::Boolean);
  }
  switch (expr.op) {
    case Op::Not:
    case Op::And:
    case Op::Or:
      typed(Kind::Boolean, Kind::Boolean);
      return result(Kind::Boolean);
    case Op::IsEmpty:
      return is_open(kind_of(args[0])) ? result(Kind::Boolean) : constant(Value::boolean(false));
    case Op::IsMissing:
    case Op::IsBlank:
    case Op::IsReadable:
      return result(Kind::Boolean);
    case Op::In:
      return bind_in(std::move(args));
    case Op::Add:
    case Op::Subtract:
      for (const size_t i : {0, 1}) {
        // With a fraction on the other side it cannot be a date, and reading it whole is quicker than row by row.
        if (kind_of(args[1 - i]) == Kind::Decimal || kind_of(args[1 - i]) == Kind::Float)
          args[i] = require(args[i], Kind::Decimal);
        args[i] = for_typed_use(args[i]);
      }
      return result(sum_kind(expr.op, args[0], args[1]));
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
      typed(Kind::Decimal, Kind::Decimal);
      return result(expr.op == Op::Divide ? Kind::Float : arithmetic_kind(kind_of(args[0]), kind_of(args[1])));
    case Op::Negate:
    case Op::Abs:
    case Op::Round:
      if (kind_of(args[0]) != Kind::Duration || expr.op == Op::Round) typed(Kind::Decimal, Kind::Integer);
      return result(kind_of(args[0]));
    case Op::Length:
      if (kind_of(args[0]) != Kind::Any) typed(Kind::Text, {});
      return result(Kind::Integer);
    case Op::Substring:
      typed(Kind::Text, Kind::Integer);
      return result(Kind::Text);
    case Op::Year:
    case Op::Month:
    case Op::Day:
      if (!is_moment(kind_of(args[0]))) typed(Kind::Timestamp, {});
      return result(Kind::Integer);
    case Op::Case:
    case Op::Coalesce:
      return bind_choice(expr.op, std::move(args));
    case Op::NullIf:
      args = meet(args[0], args[1], false);
      return result(kind_of(args[0]));
    case Op::Cast:
      return bind_cast(args[0], expr.type.kind);
    case Op::Read:
      return expr.mark == Mark::ReadAsRank ? bind_rank(expr, args[0]) : require(args[0], expr.type.kind);
    default:
      typed(Kind::Text, Kind::Text);
      return result(is_pattern(expr.op) ? Kind::Boolean : expr.op == Op::Trim ? kind_of(args[0]) : Kind::Text);
  }
}

ExprPtr Binder::bind(const ExprPtr& expr) {
  if (!expr) return nullptr;
  if (expr->op == Op::Column) return bind_column(*expr);
  if (expr->op == Op::Literal) return constant(expr->literal());
  if (expr->op == Op::Now) return constant(now_);
  if (expr->op == Op::CurrentDate) return make(Op::DateOf, {constant(now_)}, Kind::Date);
  ExprPtr& bound = bound_in_check_[expr];
  if (bound) return bound;
  std::vector<ExprPtr> args;
  if (expr->op == Op::IsReadable) {
    // That a column is of a type that can never be read so is this operator's answer, not a fault.
    const ExprPtr value = bind(expr->args[0]->args[0]);
    const Kind kind = kind_of(expr->args[0]);
    if (kind_of(value) == Kind::Nested) fail_not_single(value);
    const ExprPtr source = kind == Kind::Text ? value : for_typed_use(value);
    args.push_back(kind_of(value) == kind ? value : make(Op::Read, {source}, kind));
  } else if (asks_presence(expr->op)) {
    args.push_back(bind(with_words(expr->args[0], WordReading::Absent)));
  } else {
    for (const ExprPtr& arg : expr->args) args.push_back(bind(arg));
  }
  return bound = bind_operator(*expr, std::move(args));
}

ExprPtr Binder::bind_predicate(const ExprPtr& expr) {
  const ExprPtr bound = bind(expr);
  if (bound && kind_of(bound) != Kind::Boolean && !is_open(kind_of(bound))) {
    fail("{} is not a condition: compare it with something", describe(bound));
  }
  return bound ? require(bound, Kind::Boolean) : nullptr;
}

}  // namespace sluice
