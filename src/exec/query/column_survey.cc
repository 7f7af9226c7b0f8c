#include "exec/query/column_survey.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "expr/cell_rules.h"
#include "value/spelling.h"
#include "value/unread_forms.h"
#include "yaml/node.h"

namespace sluice {
namespace {

constexpr size_t kLongestWithoutNanoseconds = std::string_view("2026-01-05 09:30:15").size();

bool is_all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

bool has_leading_zero(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  return number.size() > 1 && number[0] == '0' && is_digit(number[1]);
}

/// Whether a text that reads as a number would lose by it: `007`, a telephone's `+4930123456`, or `12E3`.
bool is_code(std::string_view number) {
  constexpr size_t kShortestTelephone = 8;
  if (has_leading_zero(number)) return true;
  if (number.starts_with('+')) return number.size() >= kShortestTelephone && is_all_digits(number.substr(1));
  const size_t letter = number.find_first_of("eE");
  return letter != std::string_view::npos && is_all_digits(number.substr(0, letter)) &&
         is_all_digits(number.substr(letter + 1));
}

bool is_truth_word(std::string_view text) {
  constexpr std::array<std::string_view, 6> kWords = {"true", "false", "True", "False", "TRUE", "FALSE"};
  return std::ranges::count(kWords, text) > 0;
}

bool starts_as_iso_date(std::string_view text) { return text.size() >= 10 && text[4] == '-' && text[7] == '-'; }

}  // namespace

std::optional<FedType> type_without_survey(const QueryColumn& column) {
  const Expr& value = *column.words_as_text;
  const Type& type = value.type;
  if (value.op != Op::Column) return std::nullopt;
  if (type.kind == Kind::Nested) return FedType{};
  const bool needs_survey = is_text(type.kind) || type.kind == Kind::Any || type.kind == Kind::Decimal || type.huge ||
                            (type.kind == Kind::Timestamp && type.scale > 6);
  if (needs_survey) return std::nullopt;
  return FedType{{.kind = type.kind, .single = type.single}};
}

ColumnSurvey::ColumnSurvey(const QueryColumn& column)
    : column_(&column),
      locale_(column.words_as_text->locale.get()),
      is_declared_text_(column.is_declared && is_text(column.words_as_text->type.kind)) {
  walk(column.words_as_missing, [this](const Expr& node) {
    if (node.cell_rules) words_ = node.cell_rules.get();
  });
  if (words_ != nullptr) word_counts_.resize(words_->words.size());
}

void ColumnSurvey::add(const Vector& values, std::span<const uint32_t> rows) {
  for (const uint32_t row : rows) {
    const Value value = values.at(row);
    if (is_text(value.kind)) {
      add_text(value.text());
    } else if (!value.missing()) {
      add_typed(value);
    }
  }
}

void ColumnSurvey::add_text(std::string_view text) {
  const int word = words_ != nullptr ? words_->classify(text) : CellRules::kValue;
  if (CellRules::is_word(word)) {
    ++word_counts_[word];
    return;
  }
  if (is_text_anyway()) return;
  int64_t digits = 0;
  int scale = 0;
  if (locale_->plain_numbers() && parse_plain_number(text, digits, scale) && !has_leading_zero(text)) {
    ++count(Kind::Decimal);
    add_exact(digits, scale);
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
  ++count(moment.kind);
  if (text.size() > kLongestWithoutNanoseconds && moment.exact % 1000 != 0) has_nanoseconds_ = true;
  return true;
}

void ColumnSurvey::add_spelled(std::string_view text) {
  Value value = infer_kind(Value::of(Kind::Cell, text), *locale_);
  if (is_text(value.kind)) value = is_truth_word(text) ? Value::boolean(true) : parse_time_of_day(text);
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
  if (value.kind == Kind::Timestamp && value.exact % 1000 != 0) has_nanoseconds_ = true;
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

std::optional<FedType> ColumnSurvey::narrowest_type() const {
  if (is_text_anyway()) return FedType{};
  const uint64_t values = std::reduce(by_kind_.begin(), by_kind_.end());
  if (values == 0) return FedType{{Kind::Missing}};
  if (count(Kind::Decimal) + count(Kind::Float) == values) return type_of_numbers();
  for (const Kind kind : {Kind::Boolean, Kind::Date, Kind::Time, Kind::Duration, Kind::Binary}) {
    if (count(kind) == values) return FedType{{kind}};
  }
  if (count(Kind::Date) + count(Kind::Timestamp) < values) return FedType{};
  return FedType{{Kind::Timestamp, static_cast<int16_t>(has_nanoseconds_ ? 9 : 6)}};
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

ColumnReading ColumnSurvey::reading() const {
  ColumnReading found;
  bool has_spreadsheet_error = false;
  for (size_t i = 0; i < word_counts_.size(); ++i) {
    if (word_counts_[i] == 0) continue;
    found.doubtful_words[words_->words[i]] = word_counts_[i];
    has_spreadsheet_error |= std::ranges::count(spreadsheet_errors(), words_->words[i]) > 0;
  }
  const std::optional<FedType> type = narrowest_type();
  const bool has_only_words = type && type->type.kind == Kind::Missing && !found.doubtful_words.empty();
  const uint64_t values = std::reduce(by_kind_.begin(), by_kind_.end());
  if (count(Kind::Unreadable) > 0) {
    const Kind kind = column_->words_as_text->type.kind;
    found.problem =
        format("has {} that cannot be read{}", counted(count(Kind::Unreadable), "value"),
               column_->is_declared ? format(" as {}, which its `types` entry asks for", with_article(kind)) : "");
  } else if (!type) {
    found.problem = format("holds numbers that need more than {} digits; `types` can make it text", kMaxDigits);
  } else if (unread_ && !is_text_anyway() && plain_texts_ * 2 <= values) {
    found.problem = advice_on_spelling();
  } else if (has_spreadsheet_error && type->type.kind != Kind::Text && !has_only_words) {
    found.problem = "holds a spreadsheet's error among its values; `null_values` can make that missing";
  } else if (!has_only_words) {
    found.fed = *type;
  }
  return found;
}

}  // namespace sluice
