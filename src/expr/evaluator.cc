#include "expr/evaluator.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <utility>

#include "base/assert.h"
#include "expr/apply.h"
#include "expr/compound_kernels.h"
#include "expr/elements.h"
#include "expr/text_origin.h"
#include "expr/word_reading.h"
#include "value/inside_list.h"

namespace sluice {
namespace {

bool is_stored(const Expr& expr) { return expr.op == Op::Column || expr.op == Op::Element; }

bool orders_by_spelling(const Expr& comparison) {
  const auto is_undeclared = [](const ExprPtr& arg) { return arg->type.kind == Kind::Text && !is_declared_text(*arg); };
  return is_ordering(comparison.op) && std::ranges::any_of(comparison.args, is_undeclared);
}

/// Whether it turns a number into text, so that 1.5 and 1.50 differ.
bool spells_numbers(const Expr& expr) {
  return expr.op == Op::Length || (expr.op == Op::Read && expr.type.kind == Kind::Text);
}

/// Whether floats of its width are too far apart there to hold every whole number.
bool is_coarse_float(const Value& value) {
  if (value.kind != Kind::Float) return false;
  return std::abs(value.real) >= (value.single ? 0x1p24 : 0x1p53);
}

bool has_coarse_float(Evaluator& evaluator, const ExprPtr& expr, size_t rows) {
  if (expr->type.kind != Kind::Float) return false;
  if (is_literal(expr)) return is_coarse_float(expr->literal());
  const Vector& floats = evaluator.values(*expr);
  for (size_t row = 0; row < rows; ++row) {
    if (is_coarse_float(floats.at(row))) return true;
  }
  return false;
}

/// Whether its numbers may have been given the decimal places of others in their batch.
bool may_take_batch_scale(const ExprPtr& expr) {
  const bool is_computed = !is_stored(*expr) && !is_literal(expr);
  return is_computed && (expr->type.kind == Kind::Decimal || expr->type.kind == Kind::Any);
}

/// A whole number compares exactly with a float, and one with decimal places as the nearest float. The two differ
/// only beside a coarse float, and there a batch's scale must not turn one into the other.
bool compares_with_coarse_float(Evaluator& evaluator, const Expr& expr, size_t rows) {
  const bool compares = is_comparison(expr.op) || expr.op == Op::In || expr.op == Op::NullIf;
  if (!compares || std::ranges::none_of(expr.args, may_take_batch_scale)) return false;
  return std::ranges::any_of(expr.args, [&](const ExprPtr& arg) { return has_coarse_float(evaluator, arg, rows); });
}

void test_distinct(Evaluator& evaluator, const Expr& expr, size_t rows, uint8_t* out) {
  const uint8_t* differ = evaluator.truths(*expr.args[0]);
  const uint8_t* a_is_missing = evaluator.truths(*expr.args[1]);
  const uint8_t* b_is_missing = evaluator.truths(*expr.args[2]);
  for (size_t i = 0; i < rows; ++i) out[i] = distinct_truth(differ[i], a_is_missing[i], b_is_missing[i]);
}

/// `test(elements, count)` gives the Truths of an EachElement's predicate, for the elements of many rows at once.
template <typename Test>
void test_elements(const Expr& each, const Vector& lists, size_t rows, uint8_t* out, Test test) {
  constexpr size_t kEnoughAtOnce = 4096;
  ElementReader reader(each);
  Arena arena;
  std::vector<Value> elements;
  std::vector<size_t> ends;
  for (size_t row = 0; row < rows;) {
    const size_t first = row;
    arena.clear();
    elements.clear();
    ends.assign(1, 0);
    for (; row < rows && elements.size() < kEnoughAtOnce; ++row) {
      reader.read(lists.at(row), arena, elements);
      ends.push_back(elements.size());
    }
    const Vector vector{{Kind::Any}, Layout::Values, elements.data()};
    const std::span truths(elements.empty() ? nullptr : test(vector, elements.size()), elements.size());
    for (size_t i = 0; first + i < row; ++i) {
      const bool is_no_list = ends[i] < ends[i + 1] && is_inside_list(elements[ends[i]]);
      out[first + i] =
          is_no_list ? uint8_t{kUndecidable} : truth_of_all(truths.subspan(ends[i], ends[i + 1] - ends[i]));
    }
  }
}

void booleans_of(const uint8_t* truths, size_t count, VectorStore& out) {
  auto* items = out.items<int64_t>(count);
  uint8_t* states = out.states(count);
  for (size_t i = 0; i < count; ++i) {
    items[i] = truths[i] == kTrue ? 1 : 0;
    states[i] = state_of_truth(truths[i]);
  }
  out.vector = {{Kind::Boolean}, Layout::Integers, items, states};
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
    if (!is_literal(arg)) {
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

const uint8_t* Evaluator::truths_of_items(const Expr& expr, const Vector& items, size_t count) {
  if (!for_entries_) for_entries_ = std::make_unique<Evaluator>();
  if (expr.column >= entry_columns_.size()) entry_columns_.resize(expr.column + 1);
  entry_columns_[expr.column] = items;
  for_entries_->start(entry_columns_.data(), count);
  return for_entries_->truths(expr);
}

void Evaluator::learn_dictionary(const Expr& expr, const Vector& stored, DictionaryTruths& known) {
  const uint8_t* of_entries = truths_of_items(expr, {stored.type, stored.layout, stored.data}, stored.entries);
  known.entries.assign(of_entries, of_entries + stored.entries);
  known.entries_agree = std::ranges::adjacent_find(known.entries, std::not_equal_to()) == known.entries.end();
  const Value absent[] = {Value{}, Value::unreadable(Fault::Mismatch)};
  const uint8_t* of_absent = truths_of_items(expr, {stored.type, Layout::Values, absent}, std::size(absent));
  known.if_missing = of_absent[0];
  known.if_unreadable = of_absent[1];
  known.id = stored.dictionary_id;
}

void Evaluator::DictionaryTruths::look_up(const Vector& stored, size_t rows, uint8_t* __restrict out) const {
  if (entries_agree) {
    // A dictionary with no entries has only missing rows.
    std::memset(out, entries.empty() ? if_missing : entries[0], rows);
  } else {
    const uint8_t* __restrict truths = entries.data();
    const uint32_t* __restrict codes = stored.codes;
#pragma GCC unroll 8
    for (size_t i = 0; i < rows; ++i) out[i] = truths[codes[i]];
  }
  const uint8_t* __restrict states = stored.states;
  if (states == nullptr) return;
  const uint8_t missing = if_missing;
  const uint8_t unreadable = if_unreadable;
  for (size_t i = 0; i < rows; ++i) {
    const uint8_t if_absent = states[i] == kMissing ? missing : unreadable;
    out[i] = states[i] != kPresent ? if_absent : out[i];
  }
}

bool Evaluator::truths_by_dictionary(const Expr& expr, Node& state, uint8_t* out) {
  if (!expr.reads_one_column() || columns_[expr.column].codes == nullptr) return false;
  const Vector& stored = columns_[expr.column];
  SLUICE_ASSERT(stored.dictionary_id != 0);
  if (state.dictionary.id != stored.dictionary_id) learn_dictionary(expr, stored, state.dictionary);
  state.dictionary.look_up(stored, rows_, out);
  return true;
}

bool Evaluator::met_no_words(const ExprPtr& evaluated) const {
  bool plain = true;
  walk(evaluated, [&](const Expr& node) {
    if (node.cell_rules) plain &= node.column < plain_columns_.size() && plain_columns_[node.column].batch == batch_;
  });
  return plain;
}

void Evaluator::connect_arguments(const Expr& connective, uint8_t* out) {
  std::memcpy(out, truths(*connective.args[0]), rows_);
  if (joins_readings(connective) && met_no_words(connective.args[0])) return;
  for (size_t i = 1; i < connective.args.size(); ++i)
    connect_truths(connective.op, truths(*connective.args[i]), rows_, out);
}

bool Evaluator::compare_by_kernel(const Expr& comparison, Node& state, uint8_t* out) {
  const ExprPtr& left = comparison.args[0];
  const ExprPtr& right = comparison.args[1];
  if (is_literal(left)) return compare_with_constant(comparison, values(*right), rows_, state.memory, out);
  if (is_literal(right)) return compare_with_constant(comparison, values(*left), rows_, state.memory, out);
  if (orders_by_spelling(comparison)) return false;
  return compare_vectors(comparison.op, values(*left), values(*right), rows_, out);
}

bool Evaluator::truths_by_kernel(const Expr& expr, Node& state, uint8_t* __restrict out) {
  const size_t rows = rows_;
  if (expr.op == Op::Literal) {
    std::memset(out, truth_of(expr.literal()), rows);
  } else if (!is_predicate(expr.op)) {
    const Vector& booleans = values(expr);
    for (size_t i = 0; i < rows; ++i) out[i] = truth_of(booleans.at(i));
  } else if (expr.op == Op::Not) {
    negate_truths(truths(*expr.args[0]), rows, out);
  } else if (expr.op == Op::And || expr.op == Op::Or) {
    connect_arguments(expr, out);
  } else if (is_comparison(expr.op)) {
    return compare_by_kernel(expr, state, out);
  } else if (expr.op == Op::IsDistinct) {
    test_distinct(*this, expr, rows, out);
  } else if (expr.op == Op::EachElement) {
    // An Element has its list's column, so the elements can stand in for that.
    test_elements(expr, values(*expr.args[0]), rows, out, [&](const Vector& elements, size_t count) {
      return truths_of_items(*expr.args[1], elements, count);
    });
  } else {
    return unary_predicate(expr, values(*expr.args[0]), rows, state.memory, out);
  }
  return true;
}

const uint8_t* Evaluator::truths(const Expr& expr) {
  Node& state = node(expr);
  uint8_t* out = state.truths.room(rows_);
  if (state.truths_batch == batch_) return out;
  state.truths_batch = batch_;
  if (truths_by_dictionary(expr, state, out)) return out;
  const bool needs_own_scale = compares_with_coarse_float(*this, expr, rows_);
  if (!needs_own_scale && truths_by_kernel(expr, state, out)) return out;
  const Numbers numbers = needs_own_scale ? Numbers::AsWritten : Numbers::AtAnyScale;
  row_by_row(expr, numbers, [out](size_t row, const Value& value) { out[row] = truth_of(value); });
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
  if (is_stored(expr)) {
    read_column(expr, state);
    return true;
  }
  if (is_predicate(expr.op)) {
    booleans_of(truths(expr), rows_, state.store);
    return true;
  }
  if (is_arithmetic(expr.op)) {
    const auto side = [&](size_t i) { return is_literal(expr.args[i]) ? nullptr : &values(*expr.args[i]); };
    return arithmetic(expr, side(0), side(1), rows_, state.store);
  }
  if (expr.op == Op::Greatest || expr.op == Op::Least)
    return pick_extremes(values(*expr.args[0]), values(*expr.args[1]), truths(*expr.args[2]), rows_, state.store);
  return expr.args.size() == 1 && unary_function(expr, values(*expr.args[0]), rows_, state.store);
}

const Vector& Evaluator::values(const Expr& expr) {
  Node& state = node(expr);
  if (state.values_batch == batch_) return state.store.vector;
  state.values_batch = batch_;
  if (values_by_kernel(expr, state)) return state.store.vector;
  const bool needs_own_scale = spells_numbers(expr) || compares_with_coarse_float(*this, expr, rows_);
  const Numbers numbers = needs_own_scale ? Numbers::AsWritten : Numbers::AtAnyScale;
  const bool gives_only_text = expr.type.kind == Kind::Text && !is_choice(expr.op);
  if (gives_only_text) {
    apply_into_texts(expr, numbers, state.store);
  } else {
    apply_into_values(expr, numbers, state.store);
  }
  return state.store.vector;
}

void Evaluator::apply_into_texts(const Expr& expr, Numbers numbers, VectorStore& out) {
  auto* texts = out.items<std::string_view>(rows_);
  uint8_t* states = out.states(rows_);
  row_by_row(expr, numbers, [&](size_t row, const Value& value) {
    texts[row] = value.present() ? value.text() : std::string_view();
    states[row] = state_of(value);
  });
  out.vector = {expr.type, Layout::Texts, texts, states};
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
  // A choice between a float and an exact number is typed as a float, and may still give the exact one.
  const Kind kind = expr.type.kind;
  const bool may_have_fractions = kind == Kind::Decimal || kind == Kind::Float || kind == Kind::Any;
  if (is_stored(expr) || !may_have_fractions) return values(expr);
  Node& state = node(expr);
  if (state.as_written_batch != batch_) apply_into_values(expr, Numbers::AsWritten, state.as_written);
  state.as_written_batch = batch_;
  return state.as_written.vector;
}

}  // namespace sluice
