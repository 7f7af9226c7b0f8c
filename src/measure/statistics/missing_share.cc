#include "base/fail.h"
#include "measure/sql_values.h"
#include "measure/statistic_state.h"

namespace sluice {
namespace {

/// What `not_null` tests, so that the two cannot differ.
ExprPtr operand(ExprPtr field, Kind /*bounds*/) { return is_missing(std::move(field)); }

/// It takes in whether each row's value is missing.
class MissingShare {
 public:
  void add(const TakenValues& batch) {
    if (batch.values->layout != Layout::Integers) {
      for (size_t row = 0; row < batch.size; ++row) {
        if (batch.takes(row)) add(batch.values->at(row));
      }
      return;
    }
    const int64_t* are_missing = batch.values->integers();
    uint64_t missing = 0;
    for (size_t row = 0; row < batch.size; ++row) missing += batch.take[row] == 1 && are_missing[row] != 0 ? 1 : 0;
    rows_.part += missing;
    rows_.whole += batch.count();
  }

  void add(const Value& is_missing) {
    rows_.part += is_missing.exact != 0 ? 1 : 0;
    ++rows_.whole;
  }

  void merge(const MissingShare& other) {
    rows_.part += other.rows_.part;
    rows_.whole += other.rows_.whole;
  }

  [[nodiscard]] Ratio finish() const { return rows_; }

 private:
  Ratio rows_;
};

Answer<Figure> ask_missing_share(SqlValues& values) {
  return [missing = values.count_where(values.sql()), all = values.count()] { return Figure(Ratio{missing(), all()}); };
}

std::string plain_sql(const std::string& is_missing, uint32_t /*quantile*/) {
  return format("1.0 * COUNT(*) FILTER (WHERE {}) / NULLIF(COUNT(*), 0)", is_missing);
}

}  // namespace

const Statistic& missing_share_statistic() {
  static constexpr Statistic kStatistic{
      .name = "missing_share",
      .noun = "missing share",
      .yields = Statistic::Yields::Share,
      .explanation =
          "`missing_share` counts the missing values instead: it is the share of the selected rows that `not_null` "
          "would fail, and the check fails if no row is selected. Its bounds are shares such as `5%` or `0.05`, and "
          "compare exactly. A word such as `NA` does not help to reach a lower bound.",
      .operand = operand,
      .new_state = state_made_of<MissingShare>,
      .ask = ask_missing_share,
      .plain_sql = plain_sql,
  };
  return kStatistic;
}

}  // namespace sluice
