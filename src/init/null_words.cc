#include "init/null_words.h"

#include <algorithm>
#include <set>

#include "expr/cell_rules.h"
#include "init/words.h"
#include "suite/variables.h"

namespace sluice {
namespace {

using Texts = std::vector<std::string>;

bool is_doubtful(const std::string& word) { return std::ranges::count(doubtful_null_words(), word) > 0; }

/// `NA` among other two-letter codes is Namibia, or North America.
bool holds_codes(const std::string& name, const Texts& texts) {
  const auto is_code = [](const std::string& text) {
    return text.size() <= 5 && text == upper(text) && text != lower(text);
  };
  if (!std::ranges::all_of(texts, is_code)) return false;
  const bool two_letters =
      !texts.empty() && std::ranges::all_of(texts, [](const std::string& text) { return text.size() == 2; });
  return two_letters || has_word(name, "country region continent cc iso iso2");
}

/// The doubtful words that were met, and then those that are always missing, since a list replaces them.
Texts words_to_declare(const std::set<std::string>& met, bool personal) {
  Texts words = default_null_words();
  // Which of them a personal column holds is not for the suite to tell.
  if (!personal)
    std::erase_if(words, [&](const std::string& word) { return is_doubtful(word) && !met.contains(word); });
  std::ranges::stable_partition(words, is_doubtful);
  return words;
}

std::set<std::string> doubtful_words_in(const Metric& measured) {
  std::set<std::string> words;
  for (const auto& [column_and_word, count] : measured.null_words) {
    if (is_doubtful(column_and_word.second)) words.insert(column_and_word.second);
  }
  return words;
}

}  // namespace

void declare_null_words(TableProfile& table, const Sample& sample, const Resources& resources) {
  Plan plan{{{table.spec.name, table.data.get()}}};
  std::vector<std::pair<const ColumnProfile*, size_t>> asked;
  for (const ColumnProfile& profile : table.columns) {
    if (!table.data->columns()[profile.position].null_words) continue;
    asked.emplace_back(&profile, table.plan_measure(plan, {Predicate{negation(is_missing(column(profile.name)))}}));
  }
  if (asked.empty() || table.spec.options.null_values) return;
  const ScanMetrics metrics = measure_all(plan, resources);
  for (const auto& [profile, measure] : asked) {
    // A column that has its `null_values` reports no words.
    const std::set<std::string> met = doubtful_words_in(metrics.measures[measure]);
    if (met.empty()) continue;
    const bool is_code =
        !profile->personal && met.contains("NA") && holds_codes(profile->name, sample.texts[profile->position]);
    table.spec.options.null_values_by_field[profile->name] =
        is_code ? Texts() : words_to_declare(met, profile->personal);
  }
}

Texts null_values_lines(const ReadOptions& options) {
  if (options.null_values_by_field.empty()) return {};
  Texts lines = {"null_values:  # the words that mean missing; take out any that is real text"};
  for (auto [field, words] : options.null_values_by_field) {
    for (std::string& word : words) word = yaml_scalar(without_variables(word));
    lines.push_back(
        format("  {}: [{}]{}", yaml_scalar(field), join(words, ", "),
               words.empty() ? "  # NA is a value here, as is NULL or any other word until it is listed" : ""));
  }
  return lines;
}

}  // namespace sluice
