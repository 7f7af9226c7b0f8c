#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "measure/metric.h"
#include "plan/masks.h"

namespace sluice {

/// `NA` is also Namibia, so a check says when it took such a word for a missing value.
void note_null_words(const Metric& metric, const Masks& masks, const Masks& other_masks,
                     std::vector<std::string>& notes);

/// For a row that failed with such a word taken for text.
std::string note_word_read_as_text(const std::string& column, std::string_view word, const Masks& masks);

}  // namespace sluice
