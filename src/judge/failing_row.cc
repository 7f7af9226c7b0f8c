#include "judge/failing_row.h"

#include <algorithm>
#include <map>

#include "expr/apply.h"
#include "expr/cell_rules.h"
#include "judge/judge.h"
#include "judge/null_words.h"
#include "table/malformed.h"
#include "table/names.h"
#include "value/spelling.h"

namespace sluice {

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

std::vector<std::string> FailingRow::unreadable_columns() {
  // Of two cells that cannot be compared or added, the one at fault is the one that is only text.
  const Fault fault = row_.value(*unreadable_).fault();
  for (const ExprPtr& arg : operands(*unreadable_)) {
    const bool at_fault =
        fault == Fault::ByZero ? arg == unreadable_->args.back() : is_text(settle(row_.value(*arg), *arg->locale).kind);
    if (at_fault && arg->column != Expr::kNoColumn) return column_names(arg);
  }
  return column_names(unreadable_);
}

bool FailingRow::constant_is_unreadable() {
  const auto is_only_text = [this](const ExprPtr& arg) { return is_text(settle(row_.value(*arg), *arg->locale).kind); };
  if (!is_comparison(unreadable_->op)) return false;
  return std::ranges::all_of(unreadable_->args,
                             [&](const ExprPtr& arg) { return is_only_text(arg) == (arg->op == Op::Literal); }) &&
         std::ranges::any_of(unreadable_->args,
                             [](const ExprPtr& arg) { return arg->type.kind == Kind::Cell && arg->op == Op::Literal; });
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
    if (check_.faults.empty() || row_.value(*check_.faults[i]).exact != 0)
      names.push_back(table_.data->columns()[check_.columns[i]].name);
  }
  return names;
}

std::string FailingRow::unreadable_cause() {
  if (!unreadable_) return "";
  const std::string names = join_words(unreadable_columns());
  switch (const Fault fault = row_.value(*unreadable_).fault()) {
    case Fault::Mismatch:
      return format("{} is of a type that does not fit", names);
    case Fault::Repeated:
      return format("{} is a key that the object has twice", names);
    case Fault::ByZero:
      return format("{} causes a division by zero", names);
    case Fault::Overflow:
      return format("{} gives a number of more than 38 digits", names);
    default:
      constexpr std::string_view kWanted[] = {"a number", "an integer",     "a boolean",
                                              "a date",   "a date or time", "text"};
      if (constant_is_unreadable())
        return format("{} is compared with a constant that is not {}", names, kWanted[static_cast<size_t>(fault)]);
      return format("{} is not {}", names, kWanted[static_cast<size_t>(fault)]);
  }
}

std::string FailingRow::reading_note() {
  // The `type` rule asks whether a value can be read, and a row that fails it is not itself unreadable.
  const bool asks = !unreadable_ && measure_.value() && measure_.value()->op == Op::IsReadable;
  const ExprPtr part = asks ? row_.unreadable_part(measure_.value()->args[0]) : unreadable_;
  if (!part) return doubtful_word_note();
  const Fault fault = row_.value(*part).fault();
  const bool time = fault == Fault::NotADate || fault == Fault::NotATime;
  const std::string name = (asks ? column_names(part) : unreadable_columns()).at(0);
  const Record::Field* field = row_.field(name);
  if (field == nullptr || !is_text(field->value.kind) || (!time && fault > Fault::NotAnInteger)) return "";
  if (const Kind kind = settle(field->value, *part->locale).kind; time ? is_moment(kind) : is_number(kind)) return "";
  std::vector<std::string> choices;
  for (const Spelling& spelling : spellings_of({field->value.text()}, time ? Kind::Timestamp : Kind::Decimal))
    choices.push_back("`" + join(spelling.settings, "` with `") + "`");
  const std::string subject = table_.masks.touches(name)
                                  ? "a value of " + name
                                  : format("{} in {}", quote(first_code_points(to_cell(field->value).text, 40)), name);
  const std::string or_as_text =
      is_comparison(part->op) ? format("; if it is only text, write `types: {{{}: text}}`", yaml_scalar(name)) : "";
  if (!choices.empty()) return format("{} can be read with {}{}", subject, join_words(choices, "or"), or_as_text);
  if (!time) return "";
  return format(
      "{} is not a real date or time in ISO 8601{}{}", subject,
      part->locale->date_format.empty() ? "; `date_format` reads other spellings" : " or in this `date_format`",
      or_as_text);
}

std::string FailingRow::remark() {
  const auto& remark = check_.check->claim.remark;
  if (!remark || unreadable_) return "";
  return remark(row_.value(*columns_.at(table_.data->columns()[check_.columns[0]].name)));
}

std::string FailingRow::message() {
  const Check& check = *check_.check;
  const std::vector<size_t> found = check.message_field.empty()
                                        ? std::vector<size_t>()
                                        : matching_columns(table_.data->columns(), check.message_field);
  if (found.size() == 1 && !record_.malformed) {
    const std::string& name = table_.data->columns()[found[0]].name;
    if (table_.masks.covers(name)) return std::string(kMasked);
    const Record::Field* field = row_.field(name);
    const Cell cell = field != nullptr && !is_missing(*field) ? table_.masks.show(name, field->value) : Cell{};
    if (!cell.text.empty()) return cell.text;
  }
  if (record_.malformed) {
    const auto& causes = dynamic_cast<const MalformedCauses&>(*table_.data->parts().at(part_of(record_.id)).source);
    return format("line {} is not well formed: {}", record_.line.value_or(0), causes.why_malformed(*record_.malformed));
  }
  const std::string more = remark();
  return (unreadable_ ? unreadable_cause() : check.claim.message + check.claim.message_end) + filter_suffix(check) +
         (more.empty() ? "" : ". " + more);
}

bool FailingRow::is_missing(const Record::Field& field) const {
  if (!is_text(field.value.kind)) return field.value.missing();
  if (const auto node = columns_.find(field.name); node != columns_.end())
    return apply_cell_rules(*node->second, field.value).missing();
  return table_.binder->is_null_word(field.name, field.value.text());
}

SourceRecord FailingRow::source_record() {
  SourceRecord shown{record_.file, record_.row, record_.line};
  if (record_.malformed && table_.masks.empty()) shown.text = first_code_points(*record_.malformed, 1000);
  std::map<std::string, int> copies;
  for (const Record::Field& field : record_.fields) {
    if (field.child) continue;
    Cell cell = table_.masks.show(field.name, field.value);
    if (cell.kind == Cell::Kind::Text && is_missing(field)) cell = {Cell::Kind::Missing, std::string(trim(cell.text))};
    const int copy = ++copies[field.name];
    shown.values.emplace_back(copy == 1 ? field.name : format("{} ({})", field.name, copy), std::move(cell));
  }
  return shown;
}

}  // namespace sluice
