// What each sensitivity lets pass, and the room that noise is given.
#pragma once

#include <cstddef>

#include "monitor/observation.h"

namespace sluice::monitor {

struct Tolerance {
  /// The room for noise, in typical errors, before `room_for_noise` adds to it.
  double spreads = 0;
  /// The room for pure chance, in standard deviations.
  double deviations = 0;
  /// A figure that changes by this part or less never alarms, however steady its past.
  double least_change = 0;
  /// The same for a distribution, as a share of the rows.
  double least_shift = 0;
  /// A figure that creeps by this part or less does not slide.
  double least_slide = 0;

  /// `noise` is a typical error, as measured on so many `errors`.
  double room_for_noise(double noise, size_t errors) const;
};

Tolerance tolerance_of(Sensitivity sensitivity);

/// How much noisier a batch is for being made of few rows. It is 1 for very many.
double noisiness_of_rows(double rows);

}  // namespace sluice::monitor
