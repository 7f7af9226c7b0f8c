#include "exec/query/column_survey.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "expr/cell_rules.h"
#include "value/codes.h"
#include "value/spelling.h"
#include "value/unread_forms.h"
#include "yaml/node.h"

namespace sluice {
namespace {

constexpr size_t kLongestWithoutNanoseconds = std::string_view("2026-01-05 09:30:15").size();

bool is_truth_word(std::string_view text) {
  constexpr std::array<std::string_view, 6> kWords = {"true", "false", "True", "False", "TRUE", "FALSE"};
  return std::ranges::count(kWords, text) > 0;
}

bool starts_as_iso_date(std::string_view text) { return text.size() >= 10 && text[4] == '-' && text[7] == '-'; }

void keep_least(std::string& least, std::string_view text) {
  if (!text.empty() && (least.empty() || text < least)) least = text;
}

/// A number, a time or a truth. Anything else is not present.
Value spelled_by(std::string_view text, const Locale& locale) {
  const Value value = infer_kind(Value::of(Kind::Cell, text), locale);
  if (!is_text(value.kind)) return value;
  return is_truth_word(text) ? Value::boolean(true) : parse_time_of_day(text);
}

/// A quick test, which most words fail.
bool may_be_spelled(std::string_view text, const Locale& locale) {
  text = trim(text);
  if (text.empty()) return false;
  return is_digit(text[0]) || text[0] == '-' || text[0] == '+' || text.starts_with(locale.decimal) ||
         !locale.date_format.empty();
}

}  // namespace

std::optional<FedType> type_without_survey(const QueryColumn& column) {
  const Expr& value = *column.words_as_text;
  const Type& type = value.type;
  if (value.op != Op::Column) return std::nullopt;
  const bool needs_survey = is_text(type.kind) || type.kind == Kind::Any || type.kind == Kind::Nested ||
                            type.kind == Kind::Decimal || type.huge || (counts_ticks(type.kind) && type.scale > 6);
  if (needs_survey) return std::nullopt;
  return FedType{{.kind = type.kind, .single = type.single}};
}

ColumnSurvey::ColumnSurvey(const QueryColumn& column, const Zone& zone)
    : column_(&column),
      zone_(&zone),
      locale_(column.words_as_text->locale.get()),
      is_declared_text_(column.is_declared && is_text(column.words_as_text->type.kind)),
      // Every whole number is some seconds since 1970, and those have the same order as numbers.
      may_have_dates_in_digits_(!locale_->date_format.empty() && locale_->date_format.find("%s") == std::string::npos) {
  walk(column.words_as_missing, [this](const Expr& node) {
    if (node.cell_rules) words_ = node.cell_rules.get();
  });
  if (words_ != nullptr) word_counts_.resize(words_->words.size());
}

void ColumnSurvey::add(const Vector& values, std::span<const uint32_t> rows) {
  for (const uint32_t row : rows) {
    const Value value = values.at(row);
    if (value.missing()) continue;
    const int word = is_text(value.kind) && words_ != nullptr ? words_->classify(value.text()) : CellRules::kValue;
    if (CellRules::is_word(word)) {
      ++word_counts_[word];
      continue;
    }
    ++values_;
    if (value.kind == Kind::Text) ++strings_;
    if (is_text(value.kind)) {
      add_text(value.text());
    } else {
      if (is_number(value.kind) || is_moment(value.kind)) ++spelled_;
      add_typed(value);
    }
  }
}

void ColumnSurvey::add_text(std::string_view text) {
  if (is_declared_text_) return;
  if (may_have_dates_in_digits_) note_digits_of_date(text);
  int64_t digits = 0;
  int scale = 0;
  if (locale_->plain_numbers() && parse_plain_number(text, digits, scale) && !has_leading_zero(text)) {
    ++spelled_;
    ++count(Kind::Decimal);
    add_exact(digits, scale);
  } else if (is_text_anyway()) {
    note_spelling(text, may_be_spelled(text, *locale_) ? spelled_by(text, *locale_) : Value{});
  } else if (std::ranges::count(stand_ins_, text) > 0) {
    ++count(Kind::Text);
    ++plain_texts_;
  } else if (!add_iso_moment(text)) {
    add_spelled(text);
  }
}

bool ColumnSurvey::add_iso_moment(std::string_view text) {
  if (!starts_as_iso_date(text) || !locale_->date_format.empty()) return false;
  const Value moment = parse_moment(text, locale_->zone);
  if (!moment.present()) return false;
  ++spelled_;
  ++count(moment.kind);
  if (text.size() > kLongestWithoutNanoseconds && moment.exact % 1000 != 0) has_nanoseconds_ = true;
  return true;
}

void ColumnSurvey::note_spelling(std::string_view text, const Value& value) {
  const bool is_spelled = value.present() && value.kind != Kind::Boolean;
  if (is_spelled) ++spelled_;
  if (!is_spelled || (is_number(value.kind) && is_code(trim(text)))) keep_least(odd_text_, text);
}

void ColumnSurvey::note_digits_of_date(std::string_view text) {
  if (!is_all_digits(trim(text))) return;
  const Value moment = parse_moment(text, locale_->date_format, locale_->zone);
  if (!moment.present()) {
    keep_least(odd_digits_, text);
    return;
  }
  ++dates_in_digits_;
  if (moment.kind == Kind::Timestamp) ++times_in_digits_;
  if (moment.exact % 1000 != 0) has_nanoseconds_ = true;
}

void ColumnSurvey::add_spelled(std::string_view text) {
  const Value value = spelled_by(text, *locale_);
  note_spelling(text, value);
  if (!value.present()) {
    add_other_text(text);
  } else if (is_number(value.kind) && is_code(trim(text))) {
    ++count(Kind::Text);
  } else {
    add_typed(value);
  }
}

void ColumnSurvey::add_other_text(std::string_view text) {
  ++count(Kind::Text);
  // Digits alone come here if they are too many for a number.
  if (is_all_digits(text) || is_digits_and_unit_letter(text)) return;
  if (const std::optional<Fault> fault = apparent_kind(text)) {
    note_unread(text, *fault);
  } else {
    ++plain_texts_;
    note_stand_in(text);
  }
}

void ColumnSurvey::add_typed(const Value& value) {
  if (is_exact(value.kind)) {
    ++count(Kind::Decimal);
    add_exact(value.exact, value.scale);
    return;
  }
  ++count(value.kind);
  if (counts_ticks(value.kind) && !value.in_months && value.exact % 1000 != 0) has_nanoseconds_ = true;
  if (value.kind == Kind::Nested && value.text().starts_with('[')) ++lists_;
}

void ColumnSurvey::add_exact(Int128 digits, int scale) {
  const Int128 size = digits < 0 ? -digits : digits;
  const bool is_small_scale = scale >= 0 && scale <= FedType::kNarrowDigits;
  if (is_small_scale && size < allowed_for_[scale]) return;
  int length = 0;
  while (length < kMaxDigits && size >= power_of_ten(length)) ++length;
  if (is_small_scale) allowed_for_[scale] = power_of_ten(length);
  whole_digits_ = std::max(whole_digits_, length - scale);
  scale_ = std::max(scale_, scale);
  most_digits_ = std::max(most_digits_, length);
}

void ColumnSurvey::note_stand_in(std::string_view text) {
  if (!is_text_anyway() && std::ranges::count(stand_ins_, text) == 0) stand_ins_.emplace_back(text);
}

void ColumnSurvey::note_unread(std::string_view text, Fault fault) {
  if (!unread_ || text < unread_->first) unread_.emplace(text, fault);
}

void ColumnSurvey::merge(const ColumnSurvey& other) {
  std::ranges::transform(by_kind_, other.by_kind_, by_kind_.begin(), std::plus());
  std::ranges::transform(word_counts_, other.word_counts_, word_counts_.begin(), std::plus());
  whole_digits_ = std::max(whole_digits_, other.whole_digits_);
  scale_ = std::max(scale_, other.scale_);
  most_digits_ = std::max(most_digits_, other.most_digits_);
  has_nanoseconds_ |= other.has_nanoseconds_;
  values_ += other.values_;
  strings_ += other.strings_;
  lists_ += other.lists_;
  spelled_ += other.spelled_;
  dates_in_digits_ += other.dates_in_digits_;
  times_in_digits_ += other.times_in_digits_;
  keep_least(odd_text_, other.odd_text_);
  keep_least(odd_digits_, other.odd_digits_);
  plain_texts_ += other.plain_texts_;
  for (const std::string& text : other.stand_ins_) note_stand_in(text);
  if (other.unread_) note_unread(other.unread_->first, other.unread_->second);
}

std::optional<FedType> ColumnSurvey::type_of_numbers() const {
  constexpr int kDigitsOfDouble = 17;
  const int digits = whole_digits_ + scale_;
  if (count(Kind::Float) > 0 || (digits > kMaxDigits && most_digits_ <= kDigitsOfDouble)) return FedType{{Kind::Float}};
  if (digits > kMaxDigits) return std::nullopt;
  return FedType{{scale_ > 0 ? Kind::Decimal : Kind::Integer, static_cast<int16_t>(scale_)}, digits};
}

FedType ColumnSurvey::with_fraction(Kind kind) const {
  return {{kind, static_cast<int16_t>(counts_ticks(kind) && has_nanoseconds_ ? 9 : 0)}};
}

std::optional<FedType> ColumnSurvey::narrowest_type() const {
  if (is_text_anyway()) return FedType{};
  if (values_ == 0) return FedType{{Kind::Missing}};
  if (count(Kind::Date) + count(Kind::Timestamp) + dates_in_digits_ == values_)
    return with_fraction(count(Kind::Timestamp) + times_in_digits_ > 0 ? Kind::Timestamp : Kind::Date);
  if (has_mostly_dates_in_digits()) return FedType{};
  if (count(Kind::Decimal) + count(Kind::Float) == values_) return type_of_numbers();
  for (const Kind kind : {Kind::Boolean, Kind::Time, Kind::Duration, Kind::Binary}) {
    if (count(kind) == values_) return with_fraction(kind);
  }
  return FedType{};
}

bool ColumnSurvey::stays_text(Kind kind) const {
  if (values_ == 0 || strings_ < values_) return false;
  if (is_number(kind)) return locale_->plain_numbers();
  if (is_moment(kind) && !locale_->date_format.empty()) return false;
  // JSON and SQLite have no other way to hold a time.
  return kind == Kind::Boolean || column_->words_as_text->type.kind != Kind::Any;
}

bool ColumnSurvey::is_misordered_as_text() const {
  if (is_text_anyway()) return spelled_ > 0 && spelled_ * 2 >= values_;
  const bool has_only_iso_dates = count(Kind::Date) == values_ && locale_->date_format.empty();
  return (spelled_ > 0 || unread_) && !has_only_iso_dates;
}

std::string ColumnSurvey::advice_on_spelling() const {
  const auto& [text, fault] = *unread_;
  const bool is_time = fault == Fault::NotATime;
  std::vector<std::string> choices;
  for (const Spelling& spelling : spellings_of({text}, is_time ? Kind::Timestamp : kAnyNumber))
    choices.push_back("`" + join(spelling.settings, "` with `") + "`");
  if (choices.empty()) choices.emplace_back(is_time ? "`date_format`" : "`decimal` and `thousands`");
  return format("holds {} in a spelling that is not read; set {}, or if it is only text, write `types: {{{}: text}}`",
                is_time ? "dates or times" : "numbers", join_words(choices, "or"), yaml_scalar(column_->name));
}

std::string ColumnSurvey::problem_with(const std::optional<FedType>& type) const {
  if (count(Kind::Unreadable) > 0) {
    const Kind kind = column_->words_as_text->type.kind;
    return format("has {} that cannot be read{}", counted(count(Kind::Unreadable), "value"),
                  column_->is_declared ? format(" as {}, which its `types` entry asks for", with_article(kind)) : "");
  }
  if (!type) return format("holds numbers that need more than {} digits; `types` can make it text", kMaxDigits);
  if (unread_ && !is_text_anyway() && plain_texts_ * 2 <= values_) return advice_on_spelling();
  if (lists_ > 0 && lists_ < values_) return "holds lists in some rows and other values in others";
  if (type->type.scale <= 6) return "";
  if (type->type.kind == Kind::Duration) return "holds durations finer than a microsecond, which DuckDB does not have";
  if (type->type.kind == Kind::Timestamp && !zone_->is_utc()) {
    return "holds times finer than a microsecond, which have no zone in DuckDB; put the check under a table whose "
           "`timezone` is UTC";
  }
  return "";
}

ColumnReading ColumnSurvey::reading() const {
  ColumnReading found;
  bool has_spreadsheet_error = false;
  for (size_t i = 0; i < word_counts_.size(); ++i) {
    if (word_counts_[i] == 0) continue;
    found.doubtful_words[words_->words[i]] = word_counts_[i];
    has_spreadsheet_error |= std::ranges::count(spreadsheet_errors(), words_->words[i]) > 0;
  }
  std::optional<FedType> type = narrowest_type();
  if (stays_text(type ? type->type.kind : kAnyNumber)) type = FedType{};
  found.problem = problem_with(type);
  const bool has_only_words = values_ == 0 && !found.doubtful_words.empty();
  if (!type || !found.problem.empty() || has_only_words) return found;
  if (type->type.kind == Kind::Text) {
    found.is_misordered = is_misordered_as_text();
    found.odd_cell = has_mostly_dates_in_digits() && !odd_digits_.empty() ? odd_digits_ : odd_text_;
    found.holds_lists = lists_ > 0;
  } else if (has_spreadsheet_error) {
    found.problem = "holds a spreadsheet's error among its values; `null_values` can make that missing";
  } else {
    found.fed = *type;
  }
  return found;
}

}  // namespace sluice
