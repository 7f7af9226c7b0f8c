// Holds each group of a snapshot to its own past.
#pragma once

#include <string>
#include <vector>

#include <span>
#include "judge/baselines.h"
#include "suite/rules/extent.h"
#include "suite/rules/watch.h"
#include "value/convert.h"

namespace sluice {

/// A figure that is not as expected.
struct Surprise {
  Snapshot::Entry entry;
  /// `9,120 rows; Saturdays have had 17,400 to 19,900`.
  std::string words;
  /// Set if those quote a cell.
  std::string words_without_cells;
  Side side = Side::Above;
  /// It grows as the figure worsens, and compares with that of any other.
  double distance = 0;
};

struct WatchOutcome {
  std::vector<Surprise> surprises;
  /// The most earlier figures that any entry had, and the fewest that any which is learning needs.
  size_t learned_from = 0;
  size_t needed = 0;
};

/// What a figure is judged by.
struct WatchTerms {
  const Watch::Subject& subject;
  monitor::Sensitivity sensitivity;
  monitor::Occasion occasion;
  std::span<const WatchedPast::Seen> earlier;
  const Locale& locale;
};

/// Gives each entry its status and its band. It adds one for each group of a distribution, and for each that used to
/// have rows and has none.
WatchOutcome find_surprises(Snapshot& snapshot, const WatchTerms& terms);

}  // namespace sluice
