// Finds the reading options under which an oddly spelled number or time could be read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/convert.h"

namespace sluice {

struct Spelling {
  Locale locale;
  /// The lines of a suite that choose it, such as `decimal: ","`.
  std::vector<std::string> settings;
};

/// The common spellings of numbers, or with `kind` a moment of times, under which every one of `texts` can be read.
std::vector<Spelling> spellings_of(const std::vector<std::string_view>& texts, Kind kind);

}  // namespace sluice
