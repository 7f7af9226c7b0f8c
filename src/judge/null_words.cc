#include "judge/null_words.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "expr/cell_rules.h"
#include "yaml/node.h"

namespace sluice {
namespace {

bool is_spreadsheet_error(const std::string& word) {
  return std::ranges::find(spreadsheet_errors(), word) != spreadsheet_errors().end();
}

/// The setting that makes this word a value, and leaves missing the others that the column holds.
std::string setting_without(const std::string& column, const std::string& word, const Metric& metric) {
  std::vector<std::string> others;
  for (const auto& [place, count] : metric.null_words) {
    if (place.first == column && place.second != word && !is_spreadsheet_error(place.second))
      others.push_back(yaml_scalar(place.second));
  }
  return format("null_values: {{{}: [{}]}}", yaml_scalar(column), join(others, ", "));
}

}  // namespace

void note_null_words(const Metric& metric, const Masks& masks, const Masks& other_masks,
                     std::vector<std::string>& notes) {
  for (const auto& [place, count] : metric.null_words) {
    const auto& [column, word] = place;
    const bool is_masked = masks.touches(column) || other_masks.touches(column);
    std::string note =
        format("read {} in {} as missing {}", is_masked ? "a null word" : word, column, counted(count, "time"));
    if (is_masked) {
      note += "; `null_values` lists the words that mean missing";
    } else if (!is_spreadsheet_error(word)) {
      note += format("; `{}` makes it a value, with every other word that is not listed",
                     setting_without(column, word, metric));
    }
    if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
  }
}

std::string note_word_read_as_text(const std::string& column, std::string_view word, const Masks& masks) {
  if (masks.touches(column)) return format("read a null word in {} as text; `null_values` makes it missing", column);
  return format("read {} in {} as text; `null_values: {{{}: [{}]}}` makes it missing", word, column,
                yaml_scalar(column), yaml_scalar(std::string(word)));
}

}  // namespace sluice
