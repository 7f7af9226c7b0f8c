// When a table's check takes the place of one that it is given by a set or by `defaults`.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "suite/check_spec.h"

namespace sluice {

/// The checks of one list, which may take the place of those from further away.
class Overrides {
 public:
  /// Entries of `checks`. One that cannot be read takes no place, and is refused when its table is loaded.
  explicit Overrides(const std::vector<Node>& entries);

  /// Whether one of them has the entry's rule and `name`, or measures the same and changes either its limits or how
  /// lenient it is. One that changes both, or that leaves a limit out, is a second check.
  [[nodiscard]] bool replace(const Node& entry) const;

 private:
  std::multimap<std::string, CheckSpec> by_subject_;
  /// The rule and the `name` of each that has one.
  std::set<std::pair<std::string, std::string>> named_;
};

}  // namespace sluice
