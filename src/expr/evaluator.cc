#include "expr/evaluator.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "expr/apply.h"
#include "expr/text_origin.h"
#include "expr/word_reading.h"

namespace sluice {
namespace {

bool is_constant(const ExprPtr& expr) { return expr->op == Op::Literal; }

bool orders_by_spelling(const Expr& comparison) {
  const auto is_undeclared = [](const ExprPtr& arg) { return arg->type.kind == Kind::Text && !is_declared_text(*arg); };
  const bool ordering = comparison.op != Op::Equal && comparison.op != Op::NotEqual;
  return ordering && std::ranges::any_of(comparison.args, is_undeclared);
}

/// Whether it turns a number into text, so that 1.5 and 1.50 differ.
bool spells_numbers(const Expr& expr) {
  return expr.op == Op::Length || (expr.op == Op::Read && expr.type.kind == Kind::Text);
}

uint8_t truth_of(const Value& value) {
  return value.present() ? static_cast<uint8_t>(value.exact != 0) : state_of(value) + 1;
}

}  // namespace

void Evaluator::start(const Vector* columns, size_t rows) {
  columns_ = columns;
  rows_ = rows;
  ++batch_;
  arena_.clear();
}

uint64_t Evaluator::rows_applied() const { return rows_applied_ + (for_entries_ ? for_entries_->rows_applied() : 0); }

Evaluator::Node& Evaluator::node(const Expr& expr) {
  if (expr.id >= nodes_.size()) nodes_.resize(expr.id + 1);
  if (!nodes_[expr.id]) nodes_[expr.id] = std::make_unique<Node>();
  return *nodes_[expr.id];
}

template <typename Take>
void Evaluator::row_by_row(const Expr& expr, Numbers numbers, Take take) {
  std::vector<Value> args;
  std::vector<std::pair<size_t, const Vector*>> varying;
  for (const ExprPtr& arg : operands(expr)) {
    if (!is_constant(arg)) {
      const Vector& vector = numbers == Numbers::AsWritten ? values_as_written(*arg) : values(*arg);
      varying.emplace_back(args.size(), &vector);
    }
    args.push_back(arg->literal());
  }
  for (size_t row = 0; row < rows_; ++row) {
    for (const auto& [position, vector] : varying) args[position] = vector->at(row);
    take(row, apply(expr, args, arena_));
  }
  rows_applied_ += rows_;
}

bool Evaluator::truths_by_dictionary(const Expr& expr, Node& state, uint8_t* __restrict out) {
  if (expr.column >= Expr::kManyColumns || columns_[expr.column].codes == nullptr) return false;
  const Vector& stored = columns_[expr.column];
  if (state.dictionary_id != stored.dictionary_id) {
    if (!for_entries_) for_entries_ = std::make_unique<Evaluator>();
    const Value absent[] = {Value{}, Value::unreadable(Fault::Mismatch)};
    if (expr.column >= entry_columns_.size()) entry_columns_.resize(expr.column + 1);
    state.entry_truths.clear();
    for (const auto& [vector, size] : {std::pair{Vector{stored.type, stored.layout, stored.data}, stored.entries},
                                       std::pair{Vector{stored.type, Layout::Values, absent}, size_t{2}}}) {
      entry_columns_[expr.column] = vector;
      for_entries_->start(entry_columns_.data(), size);
      const uint8_t* truths = for_entries_->truths(expr);
      state.entry_truths.insert(state.entry_truths.end(), truths, truths + size);
    }
    state.dictionary_id = stored.dictionary_id;
    state.entries_agree = std::ranges::count(state.entry_truths.begin(), state.entry_truths.end() - 2,
                                             state.entry_truths[0]) == static_cast<int64_t>(stored.entries);
  }
  const uint8_t* __restrict entries = state.entry_truths.data();
  const size_t rows = rows_;
  if (state.entries_agree) {
    std::memset(out, entries[0], rows);
  } else {
    const uint32_t* __restrict codes = stored.codes;
#pragma GCC unroll 8
    for (size_t i = 0; i < rows; ++i) out[i] = entries[codes[i]];
  }
  if (const uint8_t* __restrict states = stored.states) {
    const uint8_t if_missing = entries[stored.entries];
    const uint8_t if_unreadable = entries[stored.entries + 1];
    for (size_t i = 0; i < rows; ++i) {
      const uint8_t if_absent = states[i] == kMissing ? if_missing : if_unreadable;
      out[i] = states[i] != kPresent ? if_absent : out[i];
    }
  }
  return true;
}

bool Evaluator::met_no_words(const ExprPtr& evaluated) const {
  bool plain = true;
  walk(evaluated, [&](const Expr& node) {
    if (node.cell_rules) plain &= node.column < plain_columns_.size() && plain_columns_[node.column].batch == batch_;
  });
  return plain;
}

bool Evaluator::truths_by_kernel(const Expr& expr, Node& state, uint8_t* __restrict out) {
  const size_t rows = rows_;
  if (expr.op == Op::Literal) {
    std::memset(out, truth_of(expr.literal()), rows);
  } else if (!is_predicate(expr.op)) {
    const Vector& booleans = values(expr);
    for (size_t i = 0; i < rows; ++i) out[i] = truth_of(booleans.at(i));
  } else if (expr.op == Op::Not) {
    const uint8_t* __restrict arg = truths(*expr.args[0]);
    for (size_t i = 0; i < rows; ++i) out[i] = arg[i] ^ (arg[i] < kUnknown ? 1 : 0);
  } else if (expr.op == Op::And || expr.op == Op::Or) {
    std::memcpy(out, truths(*expr.args[0]), rows);
    if (joins_readings(expr) && met_no_words(expr.args[0])) return true;
    for (size_t i = 1; i < expr.args.size(); ++i) connect_truths(expr.op, truths(*expr.args[i]), rows, out);
  } else if (is_comparison(expr.op) && std::ranges::none_of(expr.args, is_constant)) {
    if (orders_by_spelling(expr)) return false;
    return compare_vectors(expr.op, values(*expr.args[0]), values(*expr.args[1]), rows, out);
  } else {
    return unary_predicate(expr, values(*expr.args[is_constant(expr.args[0]) ? 1 : 0]), rows, state.memory, out);
  }
  return true;
}

const uint8_t* Evaluator::truths(const Expr& expr) {
  Node& state = node(expr);
  uint8_t* out = state.truths.room(rows_);
  if (std::exchange(state.truths_batch, batch_) == batch_) return out;
  if (!truths_by_dictionary(expr, state, out) && !truths_by_kernel(expr, state, out)) {
    row_by_row(expr, Numbers::AtAnyScale, [out](size_t row, const Value& value) { out[row] = truth_of(value); });
  }
  return out;
}

void Evaluator::read_column(const Expr& column, Node& state) {
  if (column.column >= plain_columns_.size()) plain_columns_.resize(column.column + 1);
  PlainColumn& plain = plain_columns_[column.column];
  if (plain.batch == batch_) {
    state.store.vector = plain.vector;
    return;
  }
  const bool is_plain = prepare_column(column, columns_[column.column], rows_, state.store, state.word_counts);
  if (is_plain) plain = {batch_, state.store.vector};
}

bool Evaluator::values_by_kernel(const Expr& expr, Node& state) {
  if (expr.op == Op::Column) {
    read_column(expr, state);
    return true;
  }
  if (is_predicate(expr.op)) {
    const uint8_t* results = truths(expr);
    auto* items = state.store.items<int64_t>(rows_);
    uint8_t* states = state.store.states(rows_);
    for (size_t i = 0; i < rows_; ++i) {
      items[i] = results[i] & 1;
      states[i] = results[i] < kUnknown ? kPresent : results[i] - 1;
    }
    state.store.vector = {{Kind::Boolean}, Layout::Integers, items, states};
    return true;
  }
  if (expr.op >= Op::Add && expr.op <= Op::Divide) {
    const auto side = [&](size_t i) { return is_constant(expr.args[i]) ? nullptr : &values(*expr.args[i]); };
    return arithmetic(expr, side(0), side(1), rows_, state.store);
  }
  return expr.args.size() == 1 && unary_function(expr, values(*expr.args[0]), rows_, state.store);
}

const Vector& Evaluator::values(const Expr& expr) {
  Node& state = node(expr);
  if (std::exchange(state.values_batch, batch_) == batch_ || values_by_kernel(expr, state)) return state.store.vector;
  const Numbers numbers = spells_numbers(expr) ? Numbers::AsWritten : Numbers::AtAnyScale;
  if (expr.type.kind == Kind::Text && expr.op != Op::Case && expr.op != Op::Coalesce) {
    uint8_t* states = state.store.states(rows_);
    auto* texts = state.store.items<std::string_view>(rows_);
    row_by_row(expr, numbers, [&](size_t row, const Value& value) {
      texts[row] = value.present() ? value.text() : std::string_view();
      states[row] = state_of(value);
    });
    return state.store.vector = {expr.type, Layout::Texts, texts, states};
  }
  apply_into_values(expr, numbers, state.store);
  return state.store.vector;
}

void Evaluator::apply_into_values(const Expr& expr, Numbers numbers, VectorStore& out) {
  auto* items = out.items<Value>(rows_);
  uint8_t* states = out.states(rows_);
  row_by_row(expr, numbers, [&](size_t row, const Value& value) {
    items[row] = value;
    states[row] = state_of(value);
  });
  out.vector = {expr.type, Layout::Values, items, states};
}

const Vector& Evaluator::values_as_written(const Expr& expr) {
  const bool may_have_fractions = expr.type.kind == Kind::Decimal || expr.type.kind == Kind::Any;
  if (expr.op == Op::Column || !may_have_fractions) return values(expr);
  Node& state = node(expr);
  if (state.as_written_batch != batch_) apply_into_values(expr, Numbers::AsWritten, state.as_written);
  state.as_written_batch = batch_;
  return state.as_written.vector;
}

}  // namespace sluice
