#include "init/words.h"

#include <algorithm>
#include <cctype>

#include "base/fail.h"

namespace sluice {

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (size_t at = 0; at < name.size(); ++at) {
    const auto c = static_cast<unsigned char>(name[at]);
    const bool separates = c < 0x80 && std::isalnum(c) == 0;
    const bool follows_lower_case = at > 0 && std::islower(static_cast<unsigned char>(name[at - 1])) != 0;
    if (separates || (follows_lower_case && std::isupper(c) != 0)) words.emplace_back();
    if (!separates) words.back() += static_cast<char>(std::tolower(c));
  }
  std::erase(words, "");
  return words;
}

bool has_word(std::string_view name, std::string_view wanted) {
  return std::ranges::any_of(words_of(name), [all = format(" {} ", wanted)](const std::string& word) {
    return all.find(" " + word + " ") != std::string::npos;
  });
}

}  // namespace sluice
