// The scale on which a figure is followed.
#pragma once

#include <span>

#include "monitor/figure.h"

namespace sluice::monitor {

/// Logarithmic far from 0, so that 0.05 on it is about 5% whatever the size, and straight near 0 and through it.
class Scale {
 public:
  Scale(FigureKind kind, std::span<const Reading> past);

  double place_of(double figure) const;
  double figure_at(double place) const;

 private:
  /// The size at which it bends.
  double unit_;
};

}  // namespace sluice::monitor
