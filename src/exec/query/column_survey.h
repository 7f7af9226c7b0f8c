// Finds the narrowest type in which no value of a column loses anything.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "measure/query_terms.h"
#include "value/convert.h"
#include "value/vector.h"

namespace sluice {

/// A column's type for a query. Its kind is Missing if it has no values, and never Cell, Nested or Any.
struct FedType {
  Type type = {Kind::Text};
  /// Of an Integer or a Decimal: how many digits it may have. Up to kNarrowDigits take 64 bits.
  int digits = kNarrowDigits;
  static constexpr int kNarrowDigits = 18;
};

struct ColumnReading {
  FedType fed;
  /// Why a query must not use it. It is a clause that follows the column's name, and quotes no value.
  std::string problem;
  /// How often each word was met that may be text or stand for a missing value.
  std::map<std::string, uint64_t> doubtful_words;
  /// Whether it is text although it holds numbers or times, whose order as text is not their order.
  bool is_misordered = false;
  /// Of such a column: a cell that keeps it text. Empty if it is its source that does.
  std::string odd_cell;
  /// Whether all its values are lists. They are fed as JSON.
  bool holds_lists = false;
};

/// The type that a column's source gives all its values, if there is no need to look at them.
std::optional<FedType> type_without_survey(const QueryColumn& column);

/// One thread's part. The result does not depend on the order of the values, or on how they are shared out.
class ColumnSurvey {
 public:
  /// `zone` is the query's. Both must outlive it.
  ColumnSurvey(const QueryColumn& column, const Zone& zone);

  /// Those rows of QueryColumn::words_as_text.
  void add(const Vector& values, std::span<const uint32_t> rows);
  void merge(const ColumnSurvey& other);
  [[nodiscard]] ColumnReading reading() const;

 private:
  /// So many different texts may be stand-ins such as `unknown` among numbers. More make a column of text.
  static constexpr size_t kMostStandIns = 8;

  void add_text(std::string_view text);
  /// False if it is none. This is only a short cut.
  bool add_iso_moment(std::string_view text);
  /// `value` is what the text spells.
  void note_spelling(std::string_view text, const Value& value);
  void note_digits_of_date(std::string_view text);
  void add_spelled(std::string_view text);
  void add_other_text(std::string_view text);
  void add_typed(const Value& value);
  void add_exact(Int128 digits, int scale);
  void note_stand_in(std::string_view text);
  void note_unread(std::string_view text, Fault fault);

  [[nodiscard]] bool is_text_anyway() const { return is_declared_text_ || stand_ins_.size() > kMostStandIns; }
  [[nodiscard]] uint64_t count(Kind kind) const { return by_kind_[static_cast<size_t>(kind)]; }
  uint64_t& count(Kind kind) { return by_kind_[static_cast<size_t>(kind)]; }
  /// Empty for numbers that no type holds.
  [[nodiscard]] std::optional<FedType> narrowest_type() const;
  [[nodiscard]] std::optional<FedType> type_of_numbers() const;
  [[nodiscard]] FedType with_fraction(Kind kind) const;
  [[nodiscard]] bool has_mostly_dates_in_digits() const {
    return dates_in_digits_ > 0 && dates_in_digits_ * 2 >= values_;
  }
  /// Whether its source says that its values are text, and they would be changed by being given that type.
  [[nodiscard]] bool stays_text(Kind kind) const;
  [[nodiscard]] bool is_misordered_as_text() const;
  /// Empty if there is none.
  [[nodiscard]] std::string problem_with(const std::optional<FedType>& type) const;
  [[nodiscard]] std::string advice_on_spelling() const;

  const QueryColumn* column_;
  const Zone* zone_;
  const Locale* locale_;
  /// Those of QueryColumn::words_as_missing. May be null.
  const CellRules* words_ = nullptr;
  bool is_declared_text_;
  /// Whether `date_format` may read a text that is also a number.
  bool may_have_dates_in_digits_;

  /// All but the missing ones and the doubtful words.
  uint64_t values_ = 0;
  /// Those that a typed source gives as text.
  uint64_t strings_ = 0;
  uint64_t lists_ = 0;
  /// The numbers and times, even if they are taken for codes.
  uint64_t spelled_ = 0;
  /// The numbers that `date_format` reads, and those of them that have a time of day.
  uint64_t dates_in_digits_ = 0;
  uint64_t times_in_digits_ = 0;
  /// The least text that is no number or time, and the least in digits that `date_format` does not read.
  std::string odd_text_;
  std::string odd_digits_;

  std::array<uint64_t, static_cast<size_t>(Kind::Any) + 1> by_kind_{};
  /// By position among the words.
  std::vector<uint64_t> word_counts_;

  int whole_digits_ = 0;
  int scale_ = 0;
  int most_digits_ = 0;
  /// For each small scale: digits below this have been allowed for.
  std::array<Int128, FedType::kNarrowDigits + 1> allowed_for_{};
  bool has_nanoseconds_ = false;

  /// The texts that have not even the look of a number or a time, and the first few different ones.
  uint64_t plain_texts_ = 0;
  std::vector<std::string> stand_ins_;
  /// Of those that have such a look but cannot be read, the least.
  std::optional<std::pair<std::string, Fault>> unread_;
};

}  // namespace sluice
