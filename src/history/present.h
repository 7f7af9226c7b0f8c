// Who acts on a history, and when.
#pragma once

#include <cstdint>
#include <string>

namespace sluice::history {

/// Times are seconds since 1970.
struct Present {
  /// `now` is Options::now, and `user` may be empty for the process's own. Throws Error for a bad time.
  static Present from(const std::string& now, const std::string& user);

  std::string user;
  int64_t clock = 0;
  /// The clock, unless the user named a time.
  int64_t now = 0;
  /// That time, or else one before any other.
  int64_t named_time = INT64_MIN;
};

/// When a waiver or a kept row ends. A `now` in the future brings that about, but one in the past cannot put it off.
/// A waiver is over once either time has passed. Rows heed `at` only under a named time, so that those of a backfill
/// are not gone as soon as they are stored.
struct Deadline {
  Deadline(const Present& present, int64_t seconds) : at(present.now + seconds), by_clock(present.clock + seconds) {}

  int64_t at;
  int64_t by_clock;
};

/// A Present is of the start of its run, which may have been hours ago.
int64_t seconds_on_clock();

/// ISO 8601, UTC.
std::string time_text(int64_t seconds);

}  // namespace sluice::history
