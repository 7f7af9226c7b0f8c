#include "judge/failing_row.h"

#include <algorithm>
#include <map>

#include "base/assert.h"
#include "expr/apply.h"
#include "expr/cell_rules.h"
#include "judge/finding.h"
#include "judge/null_words.h"
#include "judge/spelling_note.h"
#include "table/list_field.h"
#include "table/names.h"
#include "value/inside_list.h"

namespace sluice {
namespace {

/// `qty is not a number`. If it is a constant that could not be read, rather than the cell, it says so.
std::string describe(Fault fault, const std::string& names, bool blames_constant) {
  const auto is_not = [&](std::string_view wanted) {
    if (blames_constant) return format("{} is compared with a constant that is not {}", names, wanted);
    return format("{} is not {}", names, wanted);
  };
  switch (fault) {
    case Fault::NotANumber:
      return is_not("a number");
    case Fault::NotAnInteger:
      return is_not("an integer");
    case Fault::NotABoolean:
      return is_not("a boolean");
    case Fault::NotADate:
      return is_not("a date");
    case Fault::NotATime:
      return is_not("a date or time");
    case Fault::NotText:
      return is_not("text");
    case Fault::Mismatch:
      return format("{} is of a type that does not fit", names);
    case Fault::Repeated:
      return format("{} is a key that the object has twice", names);
    case Fault::ByZero:
      return format("{} causes a division by zero", names);
    case Fault::Overflow:
      return format("{} gives a number of more than 38 digits", names);
  }
  unreachable();
}

/// `field` means the elements of a list.
std::string describe_element(const Value& unreadable, const std::string& field) {
  if (!is_inside_list(unreadable)) return describe(unreadable.fault(), field, false);
  const std::string list = outermost_list_of(field);
  return field == list + "[]" ? list + " is not a list" : format("{} is not a list of the shape {}", list, field);
}

}  // namespace

FailingRow::FailingRow(const PlannedTable& table, const PlannedCheck& check, const Measure& measure,
                       const Record& record)
    : table_(table), check_(check), measure_(measure), record_(record), row_(record) {
  for (const ExprPtr& expr : measure.expressions()) {
    if (!unreadable_) unreadable_ = row_.unreadable_part(expr);
    walk(expr, [this](const Expr& node) {
      if (node.op == Op::Column) columns_[node.text] = &node;
    });
  }
}

bool FailingRow::is_only_text(const Expr& expr) { return is_text(infer_kind(row_.value(expr), *expr.locale).kind); }

std::vector<std::string> FailingRow::unreadable_columns() {
  // Of two cells that cannot be compared or added, the one at fault is the one that is only text.
  const bool divides_by_zero = row_.value(*unreadable_).fault() == Fault::ByZero;
  for (const ExprPtr& arg : operands(*unreadable_)) {
    const bool at_fault = divides_by_zero ? arg == unreadable_->args.back() : is_only_text(*arg);
    if (at_fault && arg->column != Expr::kNoColumn) return column_names(arg);
  }
  return column_names(unreadable_);
}

bool FailingRow::constant_is_unreadable() {
  if (!is_comparison(unreadable_->op)) return false;
  bool has_untyped_constant = false;
  for (const ExprPtr& arg : unreadable_->args) {
    // Each constant must be only text, and nothing else may be.
    const bool is_constant = arg->op == Op::Literal;
    if (is_only_text(*arg) != is_constant) return false;
    if (is_constant && arg->type.kind == Kind::Cell) has_untyped_constant = true;
  }
  return has_untyped_constant;
}

std::string FailingRow::doubtful_word_note() const {
  for (const auto& [name, column] : columns_) {
    const Record::Field* field = row_.field(name);
    if (field == nullptr || !is_text(field->value.kind) || !column->cell_rules) continue;
    if (column->cell_rules->is_doubtful(field->value.text()))
      return note_word_read_as_text(name, trim(field->value.text()), table_.masks);
  }
  return "";
}

std::vector<std::string> FailingRow::highlight() {
  if (unreadable_) return unreadable_columns();
  std::vector<std::string> names;
  for (size_t i = 0; i < check_.columns.size(); ++i) {
    if (check_.at_fault.empty() || row_.value(*check_.at_fault[i]).exact != 0)
      names.push_back(table_.data->columns()[check_.columns[i]].name);
  }
  return names;
}

std::string FailingRow::unreadable_cause() {
  if (!unreadable_) return "";
  if (unreadable_->op == Op::EachElement) return describe_element(row_.value(*unreadable_), unreadable_->text);
  return describe(row_.value(*unreadable_).fault(), join_words(unreadable_columns()), constant_is_unreadable());
}

std::string FailingRow::reading_note() {
  // The `type` rule asks whether a value can be read, and a row that fails it is not itself unreadable.
  const ExprPtr value = measure_.value();
  const bool asks_if_readable = !unreadable_ && value && value->op == Op::IsReadable;
  const ExprPtr part = asks_if_readable ? row_.unreadable_part(value->args[0]) : unreadable_;
  if (!part) return doubtful_word_note();
  if (part->op == Op::EachElement) return "";
  const std::vector<std::string> names = asks_if_readable ? column_names(part) : unreadable_columns();
  const Record::Field* field = row_.field(names.at(0));
  if (field == nullptr) return "";
  return note_other_spellings(*part, row_.value(*part).fault(), names[0], field->value, table_.masks);
}

std::string FailingRow::remark() {
  const auto& remark = check_.check->claim.remark;
  if (!remark || unreadable_) return "";
  return remark(row_.value(*columns_.at(table_.data->columns()[check_.columns[0]].name)));
}

std::string FailingRow::custom_message() {
  const std::string& message_field = check_.check->message_field;
  if (message_field.empty()) return "";
  const std::vector<size_t> found = matching_columns(table_.data->columns(), message_field);
  if (found.size() != 1) return "";
  const std::string& name = table_.data->columns()[found[0]].name;
  if (table_.masks.covers(name)) return std::string(kMasked);
  const Record::Field* field = row_.field(name);
  if (field == nullptr || is_missing(*field)) return "";
  return table_.masks.show(name, field->value).text;
}

std::string FailingRow::message() {
  const std::string custom = record_.malformed ? "" : custom_message();
  return custom.empty() ? standard_message() : custom;
}

std::string FailingRow::standard_message() {
  if (record_.malformed)
    return format("line {} is not well formed: {}", record_.line.value_or(0), table_.data->why_malformed(record_));
  const Check& check = *check_.check;
  std::string message = unreadable_ ? unreadable_cause() : check.claim.message + check.claim.message_end;
  message += filter_suffix(check);
  if (const std::string more = remark(); !more.empty()) message += ". " + more;
  return message;
}

bool FailingRow::is_missing(const Record::Field& field) const {
  if (!is_text(field.value.kind)) return field.value.missing();
  if (const auto node = columns_.find(field.name); node != columns_.end())
    return apply_cell_rules(*node->second, field.value).missing();
  return table_.binder->is_null_word(field.name, field.value.text());
}

SourceRecord FailingRow::source_record() {
  SourceRecord shown{record_.file, record_.row, record_.line};
  if (record_.malformed && !table_.hides_malformed) shown.text = first_code_points(*record_.malformed, 1000);
  std::map<std::string, int> copies;
  for (const Record::Field& field : record_.fields) {
    if (field.child) continue;
    Cell cell = table_.masks.show(field.name, field.value);
    if (cell.kind == Cell::Kind::Text && is_missing(field)) cell = {Cell::Kind::Missing, std::string(trim(cell.text))};
    int& copy = copies[field.name];
    ++copy;
    shown.values.emplace_back(copy == 1 ? field.name : format("{} ({})", field.name, copy), std::move(cell));
  }
  return shown;
}

}  // namespace sluice
