#include "measure/statistics/summed.h"

namespace sluice {

const Statistic& stddev_statistic() {
  using Stddev = Summed<&ExactSum::standard_deviation, ExactSum::Squares::Summed>;
  static constexpr Statistic kStatistic{
      .name = "stddev",
      .noun = "stddev",
      .yields = Statistic::Yields::Number,
      .explanation = "`stddev` is that of a sample, and needs two values.",
      .operand = read_like_bounds,
      .new_state = state_made_of<Stddev>,
      .ask = Stddev::ask,
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "STDDEV_SAMP(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
