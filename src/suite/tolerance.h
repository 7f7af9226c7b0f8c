// How many of its rows may fail a check that counts them.
#pragma once

#include <cstdint>
#include <optional>

#include "suite/check.h"

namespace sluice {

struct RowTolerance {
  explicit RowTolerance(const Check& check) : coverage(check.coverage), most(check.max_failed_rows.value_or(0)) {}

  [[nodiscard]] bool allows(const Metric& metric) const {
    if (metric.failed == 0) return true;
    if (!coverage) return metric.failed <= most;
    return coverage->compare(Value::integer(metric.asserted - metric.failed), Value::integer(metric.asserted)) >= 0;
  }
  [[nodiscard]] bool allows_any() const { return coverage || most > 0; }

  std::optional<Share> coverage;
  uint64_t most;
};

}  // namespace sluice
