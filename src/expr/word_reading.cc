#include "expr/word_reading.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace sluice {
namespace {

/// What an `IS NULL` asks about: the names of its columns.
using Subject = std::vector<std::string>;
using Readings = std::map<Subject, WordReading>;

Closes opposite(Closes closes) { return closes == Closes::WhenTrue ? Closes::WhenFalse : Closes::WhenTrue; }

WordReading opposite(WordReading reading) {
  return reading == WordReading::Text ? WordReading::Absent : WordReading::Text;
}

/// `reading` for each subject in the expression.
Readings all_read_as(const ExprPtr& expr, WordReading reading) {
  Readings readings;
  walk(expr, [&](const Expr& node) {
    if (node.op == Op::IsMissing) readings[column_names(node.args[0])] = reading;
  });
  return readings;
}

/// Every subject missing, every subject text, and each one unlike the rest. For up to three, these are all there are.
std::vector<Readings> readings_to_try(const ExprPtr& expr) {
  constexpr size_t kMostToVary = 16;
  std::vector<Readings> all = {all_read_as(expr, WordReading::Absent), all_read_as(expr, WordReading::Text)};
  if (all[0].size() > kMostToVary) return all;
  for (const Readings& alike : {all[0], all[1]}) {
    for (const auto& [subject, reading] : alike) {
      Readings varied = alike;
      varied[subject] = opposite(reading);
      if (std::ranges::find(all, varied) == all.end()) all.push_back(std::move(varied));
    }
  }
  return all;
}

using Edit = std::function<void(Expr& copy)>;

/// The parser shares operands, so each node is copied once, into `done`, and stays shared.
ExprPtr edited(const ExprPtr& expr, const Edit& edit, std::map<ExprPtr, ExprPtr>& done) {
  if (const auto known = done.find(expr); known != done.end()) return known->second;
  auto copy = std::make_shared<Expr>(*expr);
  for (ExprPtr& arg : copy->args) arg = edited(arg, edit, done);
  edit(*copy);
  done[expr] = copy;
  return copy;
}

/// A copy in which each node has been through `edit`, after its arguments.
ExprPtr edited(const ExprPtr& expr, const Edit& edit) {
  std::map<ExprPtr, ExprPtr> done;
  return edited(expr, edit, done);
}

ExprPtr with_readings(const ExprPtr& expr, const Readings& readings) {
  return edited(expr, [&](Expr& node) {
    if (node.op == Op::IsMissing) node.args[0] = with_words(node.args[0], readings.at(column_names(node.args[0])));
  });
}

/// Gives the result that closes the gate if any reading does.
ExprPtr under_every_reading(const ExprPtr& expr, Closes closes) {
  std::vector<ExprPtr> variants;
  for (const Readings& readings : readings_to_try(expr)) variants.push_back(with_readings(expr, readings));
  auto joined = std::make_shared<Expr>(*call(closes == Closes::WhenTrue ? Op::Or : Op::And, std::move(variants)));
  joined->mark = Mark::Readings;
  return joined;
}

bool asks_null(const ExprPtr& expr) { return !all_read_as(expr, WordReading::Text).empty(); }

/// Which result of the arguments of `expr` closes the gate, given which of its own does.
Closes closes_below(const Expr& expr, Closes closes) {
  if (expr.op == Op::And || expr.op == Op::Or || expr.op == Op::Coalesce) return closes;
  if (expr.op == Op::Not) return opposite(closes);
  const bool asks_truth = expr.op == Op::Equal && expr.args[1]->value.kind == Kind::Boolean;
  if (!asks_truth) return Closes::Unknown;
  return expr.args[1]->value.exact != 0 ? closes : opposite(closes);
}

class Closer {
 public:
  ExprPtr rewrite(const ExprPtr& expr, Closes closes) {
    ExprPtr& done = done_[{expr, closes}];
    if (!done) done = rewrite_once(expr, closes);
    return done;
  }

 private:
  ExprPtr rewrite_once(const ExprPtr& expr, Closes closes) {
    if (expr->op == Op::IsMissing && !asks_null(expr->args[0])) {
      const WordReading closing = closes == Closes::WhenTrue ? WordReading::Absent : WordReading::Text;
      return is_missing(with_words(expr->args[0], closing));
    }
    const Closes below = closes_below(*expr, closes);
    if (below == Closes::Unknown) return asks_null(expr) ? under_every_reading(expr, closes) : expr;
    auto copy = std::make_shared<Expr>(*expr);
    for (ExprPtr& arg : copy->args) arg = rewrite(arg, below);
    return copy;
  }

  std::map<std::pair<ExprPtr, Closes>, ExprPtr> done_;
};

}  // namespace

ExprPtr with_words(const ExprPtr& value, WordReading reading) {
  if (is_predicate(value->op) || value->cell_rules) return value;
  auto copy = std::make_shared<Expr>(*value);
  if (value->op == Op::Column) copy->cell_rules = std::make_shared<CellRules>(reading);
  for (ExprPtr& arg : copy->args) arg = with_words(arg, reading);
  return copy;
}

WordReading reading_of(const Expr& column) { return column.cell_rules ? column.cell_rules->asked : WordReading::Text; }

ExprPtr with_closing_words(const ExprPtr& predicate, Closes closes) {
  if (closes == Closes::Unknown) return with_readings(predicate, all_read_as(predicate, WordReading::Typed));
  return Closer().rewrite(predicate, closes);
}

ExprPtr with_words_as_text(const ExprPtr& filter) {
  if (!asks_null(filter)) return nullptr;
  return edited(filter, [](Expr& node) {
    const bool takes_words_for_missing = node.op == Op::Column && reading_of(node) == WordReading::Typed;
    if (takes_words_for_missing) node.cell_rules = std::make_shared<CellRules>(WordReading::Text);
  });
}

bool joins_readings(const Expr& expr) { return expr.mark == Mark::Readings; }

}  // namespace sluice
