#include "measure/statistic.h"

namespace sluice {

const Statistic& quantile_statistic() {
  static constexpr Statistic kStatistic{.name = "median", .noun = "median", .yields = Statistic::Yields::Number};
  return kStatistic;
}

}  // namespace sluice
