// A quantile in a database.
#pragma once

#include <cstdint>
#include <string>

#include "measure/statistic.h"

namespace sluice {

/// As Statistic::ask.
Answer<Figure> ask_for_quantile(SqlValues& values);
/// As Statistic::plain_sql.
std::string plain_sql_of_quantile(const std::string& value, uint32_t quantile);

}  // namespace sluice
