#include <functional>

#include "measure/sql_values.h"
#include "measure/statistics/extreme.h"

namespace sluice {

const Statistic& max_statistic() {
  static constexpr Statistic kStatistic{
      .name = "max",
      .noun = "max",
      .yields = Statistic::Yields::OneOfTheValues,
      .operand = read_like_bounds,
      .new_state = Extremes<std::greater<>>::make,
      .ask = [](SqlValues& values) { return values.pick("max"); },
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "MAX(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
