#include "measure/statistics/summed.h"

namespace sluice {

const Statistic& mean_statistic() {
  using Mean = Summed<&ExactSum::mean, &CompactSum<ExactSum::Squares::Skipped>::mean>;
  static constexpr Statistic kStatistic{
      .name = "mean",
      .noun = "mean",
      .yields = Statistic::Yields::Number,
      .operand = read_like_bounds,
      .new_state = Mean::make,
      .ask = Mean::ask,
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "AVG(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
