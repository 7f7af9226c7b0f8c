// What a scan tells that the one before did not. Only this is worth an alert.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// The words that a channel lists under `on`.
enum class Event { Closed, Warned, Quarantined, Error, Recovered };

/// The gravest first.
inline constexpr std::array kEvents = {Event::Closed, Event::Error, Event::Quarantined, Event::Warned,
                                       Event::Recovered};

/// What became of one check's anomalies, or of one error.
struct Change {
  enum class Kind { Opened, Returned, Grew, Recovered };

  static constexpr size_t kMostNumbers = 10;

  Kind kind = Kind::Opened;
  /// Recovered if the kind is, and otherwise how the check fared.
  Event event = Event::Closed;
  /// Empty for an error of the whole run.
  std::string table;
  /// The check's name. Empty for an error of the whole table or run.
  std::string check;
  /// How many anomalies changed. An error has none.
  uint64_t count = 0;
  /// The numbers of the first few. Empty if the run has no history.
  std::vector<int64_t> anomalies;
  /// For a recovery: the names of the events that were told of what has ended.
  std::vector<std::string> ends;
  /// Whether the scan was of data given in place of a `source`.
  bool of_stand_in = false;
};

std::string_view to_string(Event event);
/// `opened`, `returned`, `grew` or `recovered`.
std::string_view to_string(Change::Kind kind);

}  // namespace sluice
