#include "measure/statistic.h"

namespace sluice {

const std::vector<const Statistic*>& all_statistics() {
  static const std::vector<const Statistic*> statistics = {
#define STATISTIC(name) &name##_statistic(),
#include "measure/statistics/catalogue.def"
#undef STATISTIC
  };
  return statistics;
}

}  // namespace sluice
