#include "measure/statistics/summed.h"

namespace sluice {

const Statistic& sum_statistic() {
  using Sum = Summed<&ExactSum::sum, &CompactSum<ExactSum::Squares::Skipped>::sum>;
  static constexpr Statistic kStatistic{
      .name = "sum",
      .noun = "sum",
      .yields = Statistic::Yields::Number,
      .explanation = "Sums are exact and never wrap; over floats they are rounded once, at the end.",
      .operand = read_like_bounds,
      .new_state = Sum::make,
      .ask = Sum::ask,
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "SUM(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
