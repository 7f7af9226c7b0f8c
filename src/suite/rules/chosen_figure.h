// The figures that `of` can name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "measure/statistic.h"

namespace sluice {

inline constexpr std::string_view kPercentiles = R"(p[1-9][0-9]?(\.[0-9])?)";

struct ChosenFigure {
  const Statistic& statistic;
  /// For messages.
  std::string noun;
  /// As Aggregate::quantile.
  uint32_t quantile = 0;
};

/// The names of all but the percentiles.
std::vector<std::string> offered_names();
/// `word` is in lower case.
std::optional<ChosenFigure> figure_named(const std::string& word);

}  // namespace sluice
