#include <functional>

#include "measure/sql_values.h"
#include "measure/statistics/extreme.h"

namespace sluice {

const Statistic& min_statistic() {
  static constexpr Statistic kStatistic{
      .name = "min",
      .noun = "min",
      .yields = Statistic::Yields::OneOfTheValues,
      .operand = read_like_bounds,
      .new_state = Extremes<std::less<>>::make,
      .ask = [](SqlValues& values) { return values.pick("min"); },
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "MIN(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
