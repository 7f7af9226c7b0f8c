#include "measure/sql_values.h"
#include "measure/statistic_state.h"

namespace sluice {
namespace {

class Count {
 public:
  void add(const TakenValues& batch) { count_ += batch.count(); }
  void add(const Value& /*value*/) { ++count_; }
  void merge(const Count& other) { count_ += other.count_; }
  [[nodiscard]] Value finish() const { return Value::integer(count_); }

 private:
  uint64_t count_ = 0;
};

Answer<Figure> ask_count(SqlValues& values) {
  return [count = values.count()] { return Figure(Value::integer(count())); };
}

}  // namespace

/// How many values are present. With no operand, how many rows there are.
const Statistic& count_statistic() {
  static constexpr Statistic kStatistic{
      .name = "count",
      .noun = "count",
      .yields = Statistic::Yields::Number,
      .new_state = state_made_of<Count>,
      .ask = ask_count,
      .plain_sql = [](const std::string& value, uint32_t /*quantile*/) { return "COUNT(" + value + ")"; },
  };
  return kStatistic;
}

}  // namespace sluice
