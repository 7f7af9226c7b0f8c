// What a monitor learns from, and what it is asked. Nothing in this folder knows of tables or of the history.
#pragma once

#include <cstdint>
#include <optional>

namespace sluice::monitor {

enum class Sensitivity : uint8_t { Low, Medium, High };

/// What a person has said of a batch.
enum class Lesson : uint8_t {
  None,
  /// Its alarm was wrong, so figures like it are normal.
  Normal,
  /// The table has rightly changed, and goes on from here.
  Accepted,
};

/// A batch's place in its series.
struct Occasion {
  /// Seconds since 1970 on the table's wall clock. Either all of a series have one or none has.
  std::optional<int64_t> time;
  Lesson lesson = Lesson::None;
};

}  // namespace sluice::monitor
