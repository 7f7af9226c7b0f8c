// Which texts of a column are missing, and how the others are read.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace sluice {

inline const std::vector<std::string>& default_null_words() {
  static const std::vector<std::string> words = {"NULL", "null", "\\N", "NaN",  "nan",  "NaT",
                                                 "NA",   "N/A",  "n/a", "#N/A", "<NA>", "None"};
  return words;
}

/// Those of the default words that can be real text.
inline const std::vector<std::string>& doubtful_null_words() {
  static const std::vector<std::string> words = {"NA", "N/A", "n/a", "None"};
  return words;
}

/// What a spreadsheet shows for a formula that failed.
inline const std::vector<std::string>& spreadsheet_errors() {
  static const std::vector<std::string> words = {"#DIV/0!",   "#REF!",     "#VALUE!",      "#NAME?",     "#NUM!",
                                                 "#NULL!",    "#SPILL!",   "#CALC!",       "#FIELD!",    "#BLOCKED!",
                                                 "#CONNECT!", "#UNKNOWN!", "#BUSY!",       "#EXTERNAL!", "#PYTHON!",
                                                 "#TIMEOUT!", "#ERROR!",   "#GETTING_DATA"};
  return words;
}

/// How one use of a column reads the doubtful words and the spreadsheet errors.
enum class WordReading : uint8_t {
  Text,    ///< Both are text.
  Typed,   ///< Where text will not do: the doubtful words are missing, and the errors cannot be read.
  Absent,  ///< Both are missing.
};

struct CellRules {
  static constexpr int kValue = -1;
  static constexpr int kSpaces = -2;
  /// Of what classify() gives.
  static bool is_word(int found) { return found != kValue && found != kSpaces; }

  /// For a Column that is not bound yet.
  explicit CellRules(WordReading reading) : asked(reading) {}

  /// `suspects` are the words that any use of the column may take for missing, so that all uses make one quick test.
  explicit CellRules(const std::vector<std::string>& suspects) {
    for (const std::string& word : suspects) {
      if (word.empty()) continue;
      size_t& longest = suspect_sizes_[static_cast<unsigned char>(word[0])];
      longest = std::max(longest, word.size());
      ends_word_[static_cast<unsigned char>(word.back())] = true;
    }
    suspect_sizes_[' '] = SIZE_MAX;
    suspect_sizes_['\t'] = SIZE_MAX;
  }

  /// A quick test that lets nearly every value through.
  [[nodiscard]] bool might_be_missing(std::string_view text) const {
    if (text.empty()) return true;
    const size_t longest = suspect_sizes_[static_cast<unsigned char>(text[0])];
    if (longest == 0) return false;
    return is_space(text.back()) || (text.size() <= longest && ends_word_[static_cast<unsigned char>(text.back())]);
  }

  /// kValue, kSpaces, or the position of the word that the text is, give or take the space around it.
  [[nodiscard]] int classify(std::string_view text) const {
    if (!might_be_missing(text)) return kValue;
    const std::string_view bare = trim(text);
    if (bare.empty() && !text.empty() && spaces_missing) return kSpaces;
    const auto word = std::ranges::find(words, bare);
    return word != words.end() ? static_cast<int>(word - words.begin()) : kValue;
  }

  [[nodiscard]] bool is_doubtful(std::string_view text) const {
    return might_be_missing(text) && std::ranges::find(doubtful, trim(text)) != doubtful.end();
  }

  WordReading asked = WordReading::Text;
  /// Those that are missing.
  std::vector<std::string> words;
  /// Those that are text here, but would be missing where a number or a time is needed.
  std::vector<std::string> doubtful;
  bool spaces_missing = false;
  bool trims = false;
  /// Whether the words are Sluice's own choice, so that meeting one deserves a note.
  bool notes_words = false;

 private:
  std::array<size_t, 256> suspect_sizes_{};  // By first byte.
  std::array<bool, 256> ends_word_{};
};

/// What a table says of one column of text.
struct CellSettings {
  /// Whether it comes from CSV or XLSX, which have no other way to write a null.
  bool has_null_words;
  bool trims;
  std::optional<std::vector<std::string>> null_values;
};

/// For one use of the column, in a check that takes the `named` words for values. Null if its texts are taken as they
/// are.
std::shared_ptr<const CellRules> make_cell_rules(const CellSettings& settings, const std::set<std::string>& named,
                                                 WordReading reading);

/// Whether any reading takes this cell of CSV or XLSX for missing, when there is no `null_values`.
bool is_missing_by_default(std::string_view text);

}  // namespace sluice
