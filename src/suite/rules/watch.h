#pragma once

#include <string>
#include <vector>

#include "monitor/figure.h"

namespace sluice {

/// What a monitor watches.
struct Watch {
  struct Subject {
    /// As `of` has it.
    std::string of;
    /// For messages: `the median of amount`.
    std::string phrase;
    /// Unset for a distribution.
    std::optional<monitor::FigureKind> kind;

    /// Whether a mask on the field would have to hide it.
    [[nodiscard]] bool is_made_of_values() const {
      return kind == monitor::FigureKind::Level || kind == monitor::FigureKind::Extreme;
    }
  };

  /// One for each of the claim's measures.
  std::vector<Subject> subjects;
  monitor::Sensitivity sensitivity = monitor::Sensitivity::Medium;
};

}  // namespace sluice
