#include "expr/cell_rules.h"

#include <iterator>

namespace sluice {
namespace {

bool is_among(std::string_view word, const std::vector<std::string>& words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

std::shared_ptr<const CellRules> make_cell_rules(const CellSettings& settings, const std::set<std::string>& named,
                                                 WordReading reading) {
  const bool by_default = !settings.null_values;
  std::vector<std::string> words = settings.null_values.value_or(std::vector<std::string>());
  if (by_default && settings.has_null_words) words = default_null_words();
  const bool only_words_matter = !settings.has_null_words && !settings.trims;
  if (only_words_matter && words.empty()) return nullptr;
  std::vector<std::string> with_errors = words;
  if (settings.has_null_words) std::ranges::copy(spreadsheet_errors(), std::back_inserter(with_errors));

  auto rules = std::make_shared<CellRules>(with_errors);
  rules->spaces_missing = settings.has_null_words;
  rules->trims = settings.trims;
  rules->notes_words = by_default;
  for (const std::string& word : reading == WordReading::Absent ? with_errors : words) {
    if (named.contains(word)) continue;
    const bool stays_text = by_default && reading == WordReading::Text && is_among(word, doubtful_null_words());
    std::vector<std::string>& list = stays_text ? rules->doubtful : rules->words;
    list.push_back(word);
  }
  if (only_words_matter && rules->words.empty()) return nullptr;
  return rules;
}

bool is_missing_by_default(std::string_view text) {
  const std::string_view bare = trim(text);
  return bare.empty() || is_among(bare, default_null_words()) || is_among(bare, spreadsheet_errors());
}

}  // namespace sluice
