// Binds columns: their names, the types that the suite declares, and the words that stand for a missing value.
#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "expr/bind.h"
#include "expr/cell_rules.h"
#include "expr/typing.h"
#include "expr/word_reading.h"

namespace sluice {
namespace {

/// The texts that a node holds its other arguments against.
std::vector<std::string> words_named_by(const Expr& node) {
  const bool names_values = is_comparison(node.op) || node.op == Op::In || is_pattern(node.op) || node.op == Op::NullIf;
  if (!names_values) return {};
  std::vector<std::string> words;
  if (node.op == Op::Like || node.op == Op::ILike) words.push_back(node.text);
  for (const ExprPtr& arg : node.args) {
    if (is_literal(arg) && is_text(kind_of(arg))) words.push_back(arg->text);
  }
  return words;
}

}  // namespace

void Binder::note_named_words(const Expr& node) {
  const std::vector<std::string> words = words_named_by(node);
  if (words.empty()) return;
  for (const ExprPtr& arg : node.args) {
    for (const std::string& field : column_names(arg))
      named_words_[index_.find(field)].insert(words.begin(), words.end());
  }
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
    std::ranges::move(rules->doubtful, std::back_inserter(rules->words));
    rules->doubtful.clear();
    shape.cell_rules = rules;
  }
  const bool unchanged = shape.args == bound->args && shape.cell_rules == bound->cell_rules;
  return unchanged ? bound : make(shape, shape.args, shape.type);
}

}  // namespace sluice
