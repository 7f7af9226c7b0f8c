// What a scan tells that the one before did not. Only this is worth an alert.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct CheckResult;
struct TableResult;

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
  /// Whether it is that the table is held back, by another or by another owner's check, or no longer is. It then has no
  /// check.
  bool is_hold = false;
  /// Whether it was told before, and is news only to these owners and tags.
  bool is_repeat = false;
  /// Its Audience.
  std::vector<std::string> owners;
  std::vector<std::string> tags;
};

/// Whom something concerns.
struct Audience {
  std::vector<std::string> owners;
  std::vector<std::string> tags;
};

/// The check's owner, or else its table's, and the tags of both.
Audience audience_of(const TableResult& table, const CheckResult& check);
/// That of the table and of each of its checks.
Audience audience_of(const TableResult& table);

/// Whether the check closes the table's own gate, and is not of the table's owner.
bool is_hold_by_other_owner(const TableResult& table, const CheckResult& check);

std::string_view to_string(Event event);
/// `opened`, `returned`, `grew` or `recovered`.
std::string_view to_string(Change::Kind kind);

}  // namespace sluice
