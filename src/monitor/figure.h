// Whether one figure of a batch is like those before it. docs/monitors.md gives the method.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "monitor/observation.h"

namespace sluice::monitor {

enum class FigureKind : uint8_t {
  Count,    ///< Of rows or of distinct values.
  Share,    ///< Of `rows`, from 0 to 1.
  Level,    ///< A mean, a median, a sum, a spread or any other figure made of the values. It may be negative.
  Extreme,  ///< The least or the greatest value, or a far percentile, which a few rows decide.
};

struct Reading {
  Occasion occasion;
  /// Finite.
  double value = 0;
  /// How many rows or values it was made of.
  uint64_t rows = 0;
};

struct Expectation {
  enum class Finding : uint8_t {
    Learning,  ///< There is too little to go by. Only `needed` is set.
    Usual,
    Outlier,  ///< It lies outside the band.
    Slide,    ///< It lies inside, but the figure has crept far from where it stood.
  };

  Finding finding = Finding::Learning;
  /// How many earlier batches it takes to judge.
  size_t needed = 0;
  /// The band, in which a figure is no outlier.
  double lowest = 0;
  double highest = 0;
  /// How far out it lies, in half-widths of the band, for putting the worst first.
  double distance = 0;

  /// The batches that it is compared with, to stand before "have had": `Saturdays`, or `recent batches`.
  std::string peers;
  /// What they have had, leaving out their own outliers.
  double least_of_peers = 0;
  double most_of_peers = 0;

  /// For a Slide: the usual figure of such a batch before it, and how many batches ago that was.
  double level_before = 0;
  size_t batches_ago = 0;
};

/// `past` is oldest first, and does not have the batch itself.
Expectation expect_figure(FigureKind kind, std::span<const Reading> past, const Reading& now, Sensitivity sensitivity);

}  // namespace sluice::monitor
