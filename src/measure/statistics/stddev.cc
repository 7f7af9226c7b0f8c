#include "measure/statistics/summed.h"

namespace sluice {

const Statistic& stddev_statistic() {
  constexpr auto kSquares = ExactSum::Squares::Summed;
  using Stddev = Summed<&ExactSum::standard_deviation, &CompactSum<kSquares>::standard_deviation, kSquares>;
  static constexpr Statistic kStatistic{
      .name = "stddev",
      .noun = "stddev",
      .yields = Statistic::Yields::Number,
      .explanation = "`stddev` is that of a sample, and needs two values.",
      .operand = read_like_bounds,
      .new_state = Stddev::make,
      .ask = Stddev::ask,
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "STDDEV_SAMP(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
