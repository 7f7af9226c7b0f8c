// The first rows of a table, and what they suggest about how to read it.
#pragma once

#include <string>
#include <vector>

#include "init/profile.h"

namespace sluice {

struct Sample {
  uint64_t rows = 0;
  uint64_t malformed = 0;
  /// For each column, the values that are there, as text.
  std::vector<std::vector<std::string>> texts;
};

Sample take_sample(const TableProfile& table, const Resources& resources);

/// Opens the table with the reading options that its first rows show it to need.
Sample open_with_needed_options(TableProfile& table, const Planning& planning);

/// The narrowest kind that all the texts can be read as. Missing if there are none.
Kind guess_kind(const std::vector<std::string>& texts, const Locale& locale);

}  // namespace sluice
