// Every group of a measure with its metric, for a rule that judges each against its own past.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "measure/metric.h"
#include "value/convert.h"

namespace sluice {

/// A text for each part of a group's key.
using CensusKey = std::vector<std::string>;

/// Stands in a CensusKey for a missing value.
inline constexpr std::string_view kMissingPart("\0", 1);

/// A number to two significant digits. Any other text stays as it is.
std::string coarse_value(const std::string& text, const Locale& locale);

/// What it comes to does not depend on the order in which groups are added or merged.
class Census {
 public:
  static constexpr size_t kMostGroups = 1000;
  static constexpr size_t kMostCoarseGroups = 20'000;

  /// With a `locale`, which must outlive it, it only counts rows, and the last part of each key is a value whose
  /// distribution is wanted. Past kMostGroups, each such value then becomes its coarse_value().
  Census() = default;
  explicit Census(const Locale* locale) : locale_(locale) {}

  void add(const std::vector<Cell>& key, const Metric& metric);
  void merge(const Census& other);

  /// Whether there were too many groups, so that it has none.
  [[nodiscard]] bool has_overflowed() const { return has_overflowed_; }
  [[nodiscard]] bool is_coarse() const { return is_coarse_; }
  [[nodiscard]] const std::map<CensusKey, Metric>& groups() const { return groups_; }

 private:
  /// The key is coarse if this is.
  void put(CensusKey key, const Metric& metric);
  void coarsen();
  void keep_within_limits();

  const Locale* locale_ = nullptr;
  bool is_coarse_ = false;
  bool has_overflowed_ = false;
  std::map<CensusKey, Metric> groups_;
};

}  // namespace sluice
