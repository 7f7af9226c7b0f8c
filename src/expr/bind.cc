// Walks an expression and makes its bound nodes. The files beside it bind columns, operators and conversions.
#include "expr/bind.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "expr/apply.h"
#include "expr/cell_rules.h"
#include "expr/single_values.h"
#include "expr/typing.h"
#include "expr/value_set.h"
#include "expr/word_reading.h"
#include "table/list_field.h"

namespace sluice {
namespace {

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

/// Expr::column for what reads the columns of both.
size_t columns_of_both(size_t a, size_t b) {
  if (a == Expr::kNoColumn) return b;
  return b == Expr::kNoColumn || b == a ? a : Expr::kManyColumns;
}

/// The value of a node whose arguments are all literals. Throws Error if it has none.
Value folded_value(const Expr& node, Arena& arena) {
  std::vector<Value> values;
  for (const ExprPtr& arg : operands(node)) values.push_back(arg->literal());
  const Value result = apply(node, values, arena);
  if (result.kind != Kind::Unreadable) return result;
  if (node.op == Op::Read) fail("{} cannot be read as {}", describe_value(node.args[0]), with_article(node.type.kind));
  fail("a constant made from {} cannot be computed", describe_value(node.args.back()));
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
  for (const ExprPtr& part : parts) walk(part, [this](const Expr& node) { note_named_words(node); });
}

ExprPtr Binder::make(const Expr& shape, std::vector<ExprPtr> args, Type type) {
  auto node = std::make_shared<Expr>(shape);
  node->args = std::move(args);
  node->type = type;
  for (const ExprPtr& arg : node->args) node->column = columns_of_both(node->column, arg->column);
  const bool foldable = !node->args.empty() && std::ranges::all_of(node->args, is_literal);
  node->locale = foldable ? suite_locale_ : locale_;
  if (node->op == Op::In) {
    node->set =
        std::make_shared<ValueSet>(std::span(node->args).subspan(1), kind_of(node->args[0]) == Kind::Any, *locale_);
  }
  if (foldable) {
    Arena arena;
    return constant(folded_value(*node, arena));
  }
  node->id = nodes_.size();
  return nodes_.try_emplace(signature(*node), node).first->second;
}

ExprPtr Binder::make(Op op, std::vector<ExprPtr> args, Kind kind) { return make(Expr{op}, std::move(args), {kind}); }

ExprPtr Binder::constant(const Value& value) {
  const ExprPtr shape = literal(value);
  return make(*shape, {}, shape->type);
}

ExprPtr Binder::bind_attempted_read(const Expr& read) {
  const ExprPtr value = bind(read.args[0]);
  const Kind kind = read.type.kind;
  if (kind_of(value) == Kind::Nested) fail_not_single(value);
  const ExprPtr source = kind == Kind::Text ? value : for_typed_use(value);
  return kind_of(value) == kind ? value : make(Op::Read, {source}, kind);
}

std::vector<ExprPtr> Binder::bind_arguments(const Expr& expr) {
  if (expr.op == Op::IsReadable) return {bind_attempted_read(*expr.args[0])};
  if (asks_presence(expr.op)) return {bind(with_words(expr.args[0], WordReading::Absent))};
  std::vector<ExprPtr> args;
  for (const ExprPtr& arg : expr.args) args.push_back(bind(arg));
  return args;
}

ExprPtr Binder::bind(const ExprPtr& expr) {
  if (!expr) return nullptr;
  if (expr->op == Op::Column) return bind_column(*expr);
  if (expr->op == Op::Element) {
    Expr shape = *expr;
    shape.column = index_.find(outermost_list_of(expr->text));
    return make(shape, {}, expr->type);
  }
  if (expr->op == Op::Literal) return constant(expr->literal());
  if (expr->op == Op::Now) return constant(now_);
  if (expr->op == Op::CurrentDate) return make(Op::DateOf, {constant(now_)}, Kind::Date);
  ExprPtr& bound = bound_in_check_[expr];
  if (!bound) bound = bind_operator(*expr, bind_arguments(*expr));
  return bound;
}

ExprPtr Binder::bind_predicate(const ExprPtr& expr) {
  const ExprPtr bound = bind(expr);
  if (!bound) return nullptr;
  const bool may_be_boolean = kind_of(bound) == Kind::Boolean || is_open(kind_of(bound));
  if (!may_be_boolean) fail("{} is not a condition: compare it with something", describe_value(bound));
  return require(bound, Kind::Boolean);
}

}  // namespace sluice
