// The names of batches, and the dates that they stand for. Times here are seconds since 1970 on a table's wall clock.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

enum class Period : uint8_t { Hour, Day, Week, Month };

/// The batch of the rows that have no time.
inline constexpr std::string_view kUndatedBatch = "undated";

struct NamedBatch {
  std::string name;
  /// Both are set if it has a date.
  std::optional<int64_t> start;
  std::optional<int64_t> end;
};

/// It has a date if its name is a month, a day or a time with the year first, as `2026-11-01` and `2026110109` are.
NamedBatch batch_named(std::string name);
/// The name that a batch which starts then would have. `example` must have a date.
std::string name_like(const std::string& example, int64_t start);

/// A week starts on Monday.
int64_t start_of_period(int64_t time, Period period);
/// `start` is from start_of_period(). A week has its Monday's name.
NamedBatch batch_of_period(int64_t start, Period period);

/// Texts in the order of their batches, with `9` before `10`. They are only digits, so any collation sorts them alike.
std::string place_of_batch(std::string_view name);

/// What `--batch` takes: `X`, or `FIRST..LAST`, of which either may be left out.
struct BatchRange {
  /// Throws Error if it names no batch, or runs backwards.
  static BatchRange from(const std::string& text);

  /// A day as `last` takes in its hours.
  [[nodiscard]] bool has(const std::string& name) const;

  std::string first;
  std::string last;
  bool is_one = false;
};

}  // namespace sluice
