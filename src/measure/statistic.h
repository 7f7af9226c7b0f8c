// What a statistic is. Each has one file in statistics/ and one line in its catalogue.def.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expr/expr.h"
#include "measure/figure.h"

namespace sluice {

class SqlValues;
class StatisticState;

/// What a database has been asked for. It may be called once the query that all of a table's measures share has run.
template <typename T>
using Answer = std::function<T()>;

struct StateSetting {
  /// As Aggregate::quantile.
  uint32_t quantile = 0;
  /// How many bytes of values the state may hold, if it keeps them.
  uint64_t memory = UINT64_MAX;
};

struct Statistic {
  /// What its figure is, and so what may bound it.
  enum class Yields : uint8_t {
    OneOfTheValues,  ///< A number or a time.
    Number,
    Share,  ///< Of the selected rows. It gives no value away.
    Frequencies,
  };

  std::string_view name;
  /// For messages: `the {noun} of total`.
  std::string_view noun;
  Yields yields;
  /// For the manual: what sets it apart, in whole sentences, or nothing.
  std::string_view explanation;

  /// What it takes in of a field whose figure is compared with bounds of this kind. Null if `aggregate` does not
  /// offer it.
  ExprPtr (*operand)(ExprPtr field, Kind bounds) = nullptr;
  /// For the native executor. It starts with no groups.
  std::unique_ptr<StatisticState> (*new_state)(const StateSetting& setting) = nullptr;
  /// Whether a state holds the values themselves. A state with several groups is then never merged.
  bool keeps_values = false;
  /// For a database, which must give exactly the same figure. Null if none can.
  Answer<Figure> (*ask)(SqlValues& values) = nullptr;
  /// For `sluice sql`: as a person would write it. `value` is `*` if it counts rows. Null if `ask` is.
  std::string (*plain_sql)(const std::string& value, uint32_t quantile) = nullptr;
};

#define STATISTIC(name) const Statistic& name##_statistic();
#include "measure/statistics/catalogue.def"
#undef STATISTIC

/// In the order of the manual.
const std::vector<const Statistic*>& all_statistics();

/// The usual Statistic::operand: the field's values, read as its bounds are.
inline ExprPtr read_like_bounds(ExprPtr field, Kind bounds) { return convert(Op::Read, std::move(field), bounds); }

}  // namespace sluice
