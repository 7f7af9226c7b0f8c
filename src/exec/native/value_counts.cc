#include "exec/native/value_counts.h"

#include <algorithm>
#include <vector>

#include "exec/native/keys/encode.h"

namespace sluice {

uint64_t& ValueCounts::count_of(std::string_view value) {
  constexpr size_t kShortValue = 48;
  if (const auto known = counts_.find(value); known != counts_.end()) return known->second;
  const size_t needed = 1 + value.size() / kShortValue;
  if (needed > room_) give_up();
  if (!is_counting_) return others_;
  room_ -= needed;
  return counts_[std::string(value)];
}

void ValueCounts::merge(const ValueCounts& other) {
  if (!other.is_counting_) give_up();
  for (const auto& [value, rows] : other.counts_) add(value, rows);
}

BadValues ValueCounts::commonest(const Measure& measure) const {
  if (!is_counting_) return {};
  struct Counted {
    std::string_view value;
    uint64_t rows;
  };
  std::vector<Counted> telling;
  const uint64_t fewest = fewest_rows_to_tell(measure);
  for (const auto& [value, rows] : counts_) {
    if (rows >= fewest) telling.push_back({value, rows});
  }
  std::ranges::sort(telling, [](const Counted& a, const Counted& b) {
    return a.rows != b.rows ? a.rows > b.rows : a.value < b.value;
  });
  if (telling.size() > kMostBadValues) telling.resize(kMostBadValues);

  BadValues values;
  for (const auto& [value, rows] : telling) values.push_back({decode_key(value, bad_value_parts(measure)), rows});
  return values;
}

}  // namespace sluice
