// Which texts of a column are missing, and how the others are read.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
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

struct CellRules {
  static constexpr int kValue = -1;
  static constexpr int kSpaces = -2;

  CellRules(std::vector<std::string> null_words, bool spaces_are_missing, bool trimmed, bool noted)
      : words(std::move(null_words)), spaces_missing(spaces_are_missing), trims(trimmed), notes_words(noted) {
    for (const std::string& word : words) {
      if (!word.empty())
        suspect_sizes_[static_cast<unsigned char>(word[0])] =
            std::max<size_t>(suspect_sizes_[static_cast<unsigned char>(word[0])], word.size());
    }
    suspect_sizes_[' '] = suspect_sizes_['\t'] = SIZE_MAX;
  }

  /// A quick test that lets nearly every value through.
  [[nodiscard]] bool might_be_missing(std::string_view text) const {
    if (text.empty()) return true;
    const size_t longest = suspect_sizes_[static_cast<unsigned char>(text[0])];
    return longest != 0 && (text.size() <= longest || is_space(text.back()));
  }

  /// kValue, kSpaces, or the position of the word that the text is, give or take the space around it.
  [[nodiscard]] int classify(std::string_view text) const {
    const std::string_view bare = trim(text);
    if (bare.empty() && !text.empty() && spaces_missing) return kSpaces;
    const auto word = std::ranges::find(words, bare);
    return word != words.end() ? static_cast<int>(word - words.begin()) : kValue;
  }

  std::vector<std::string> words;
  bool spaces_missing;
  bool trims;
  /// Whether the words are Sluice's own choice, so that meeting one deserves a note.
  bool notes_words;

 private:
  std::array<size_t, 256> suspect_sizes_{};  // By first byte.
};

}  // namespace sluice
