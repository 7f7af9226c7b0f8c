#include "measure/statistics/quantile_sql.h"

#include "base/fail.h"
#include "measure/sql_values.h"
#include "measure/statistics/interpolate.h"
#include "value/number.h"

namespace sluice {

Answer<Figure> ask_for_quantile(SqlValues& values) {
  return [quantile = values.quantile(), count = values.count(),
          lower = values.next_to_quantile(SqlValues::Neighbour::Lower),
          upper = values.next_to_quantile(SqlValues::Neighbour::Upper)] {
    if (count() == 0) return Figure();
    return Figure(interpolate(ranks_of_quantile(count(), quantile), lower().value(), upper().value()));
  };
}

std::string plain_sql_of_quantile(const std::string& value, uint32_t quantile) {
  constexpr int kDigitsOfMillionths = 6;
  return format("PERCENTILE_CONT({}) WITHIN GROUP (ORDER BY {})",
                to_text(normalise(Value::decimal(quantile, kDigitsOfMillionths))), value);
}

}  // namespace sluice
